//! A row of comma-separated cells, where "20,3 viên" is two cells and "2,5 mg" is one.

use crate::quantity::Unit;
use crate::text::tokenize;

/// Parts the figures that only a cell's comma joins. A quoted cell opens with its quote, and so is left alone.
pub fn parted(line: &str) -> String {
    let (mut out, mut rest) = (String::new(), line);
    while let Some(comma) = rest.find(',') {
        let (head, cell) = rest.split_at(comma + 1);
        out.push_str(head);
        let follows_a_figure = head[..comma].ends_with(|sign: char| sign.is_ascii_digit());
        let length = cell.find(|sign: char| !sign.is_ascii_digit() && !",.".contains(sign)).unwrap_or(cell.len());
        let figures = cell[..length].trim_end_matches([',', '.']);
        rest = &cell[figures.len()..];
        if follows_a_figure || !figures.contains(',') {
            out.push_str(figures);
            continue;
        }
        let parts: Vec<_> = figures.split(',').collect();
        out.push_str(parts[0]);
        for (place, two) in parts.windows(2).enumerate() {
            let is_last = place + 2 == parts.len();
            out.push_str(if two[0] == "0" || is_last && is_a_decimal(two[0], two[1], rest) { "," } else { " | " });
            out.push_str(two[1]);
        }
    }
    out + rest
}

fn is_a_decimal(whole: &str, fraction: &str, after: &str) -> bool {
    let words: String = after.chars().take(16).collect();
    let tokens = tokenize(&words);
    let unit = Unit::at(&tokens, 0).map(|(unit, _)| unit);
    let counts = matches!(unit, Some(Unit::Tablet | Unit::Sachet | Unit::Ampoule | Unit::Vial | Unit::Times))
        || tokens.first().is_some_and(|next| next.is_any(&["v", "vx", "x", "-", "/"]));
    match counts {
        // Only a few pieces are ever taken with a half.
        true => fraction == "5" && matches!(whole, "1" | "2" | "3"),
        false => !fraction.ends_with('0') && !fraction.contains('.'),
    }
}

#[cfg(test)]
mod tests {
    use super::parted;

    #[test]
    fn a_cells_comma_is_no_decimal_point() {
        assert_eq!(parted("Abc,500mg,20,3 viên/ngày"), "Abc,500mg,20 | 3 viên/ngày");
        assert_eq!(parted("1,Abc,2,5mg,30,1,5 viên tối"), "1,Abc,2,5mg,30 | 1,5 viên tối");
        assert_eq!(parted("Abc,20,500mg,10,0,5 viên"), "Abc,20 | 500mg,10 | 0,5 viên");
        for same in ["Abc 2,5mg, 1,5 viên", "Abc,\"0,25 mg\",30,\"2,5 viên\"", "bé,12,5 kg", "Abc,5mg,1,5 viên,"] {
            assert_eq!(parted(same), same);
        }
    }
}
