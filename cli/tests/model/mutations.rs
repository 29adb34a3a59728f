//! One change to a right claim makes the verifier refuse it, unless the book states that too.

use duocthu_core::vocabulary::Section;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::statements::verify;

/// Each part of a rule is a place in its list.
type Rule = [usize; 7];

const WHO: [&str; 4] = ["Người lớn", "Trẻ 1 - 5 tuổi", "Trẻ 6 - 12 tuổi", "Trẻ sơ sinh"];
const ROUTE: [&str; 3] = ["uống", "tiêm bắp", "truyền tĩnh mạch"];
const NUMBER: [&str; 6] = ["2", "2,5", "4", "20", "25", "4 - 20"];
const UNIT: [&str; 3] = ["mg", "microgam", "ml"];
const BODY: [&str; 3] = ["", "/kg", "/m2"];
/// In the book's words, and in a claim's.
const PER: [(&str, &str); 3] = [("/lần", " mỗi lần"), ("/ngày", " mỗi ngày"), ("/tuần", " mỗi tuần")];
const BOUND: [(&str, &str); 2] = [("", ""), ("tối đa ", "không quá ")];
const SIZES: Rule = [WHO.len(), ROUTE.len(), NUMBER.len(), UNIT.len(), BODY.len(), PER.len(), BOUND.len()];

fn in_book([who, route, number, unit, body, per, bound]: Rule) -> String {
    let amount = format!("{}{} {}{}{}", BOUND[bound].0, NUMBER[number], UNIT[unit], BODY[body], PER[per].0);
    format!("{}: {} {amount}", WHO[who], ROUTE[route])
}

fn claimed([who, route, number, unit, body, per, bound]: Rule, reordered: bool) -> String {
    let number = NUMBER[number].replace(" - ", " đến ");
    let amount = format!("{}{number} {}{}{}", BOUND[bound].1, UNIT[unit], BODY[body], PER[per].1);
    match reordered {
        true => format!("Zentamol được {} {amount} cho {}.", ROUTE[route], WHO[who].to_lowercase()),
        false => format!("{} {} zentamol {amount}.", WHO[who], ROUTE[route]),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        max_shrink_iters: 32,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn one_changed_part_is_refused(
        rules in prop::collection::vec(SIZES.map(|size| 0..size), 1..4),
        separator in prop::sample::select(vec![". ", "; ", ".\n\n"]),
        (chosen, step, reordered) in (0..12_usize, 0..60_usize, any::<bool>()),
    ) {
        let text = rules.iter().copied().map(in_book).collect::<Vec<_>>().join(separator);
        let book = format!("<!-- page 1 -->\n\n# ZENTAMOL\n\n## Chỉ định\n\nĐau.\n\n## Liều lượng và cách dùng\n\n{text}.\n");
        let formulary = duocthu_ingest::from_markdown(&book).unwrap();
        let monograph = formulary.monograph("zentamol").unwrap().unwrap();
        // Rules made at random can look damaged, and then even a right claim may be refused.
        let is_clean = monograph.passages.iter().all(|passage| passage.is_servable());
        let right = rules[chosen % rules.len()];
        let changed = (0..SIZES.len()).map(|part| {
            let mut rule = right;
            rule[part] = (right[part] + 1 + step % (SIZES[part] - 1)) % SIZES[part];
            rule
        });
        for rule in changed.chain([right]) {
            let (claim, is_stated) = (claimed(rule, reordered), rules.contains(&rule));
            let verdict = verify(&formulary, "zentamol", Section::Dosage, &claim);
            prop_assert!(verdict.supported == is_stated || (is_stated && !is_clean), "{text}\n{claim}\n{verdict:?}");
        }
    }
}
