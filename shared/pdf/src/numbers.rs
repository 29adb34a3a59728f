//! Settles each page's printed number from what its own head and its neighbours' say.

use duocthu_core::formulary::Pages;

/// `read` holds each physical page's number as its head gives it.
pub fn printed(read: &[Option<u32>]) -> Vec<Option<Pages>> {
    let mut known: Vec<(usize, u32)> =
        read.iter().enumerate().filter_map(|(at, number)| Some((at, (*number)?))).collect();
    // A number is misread when the pages on both sides agree with each other and not with it.
    let agree = |a: (usize, u32), b: (usize, u32)| i64::from(b.1) - i64::from(a.1) == (b.0 - a.0) as i64;
    let misread: Vec<usize> = known
        .windows(3)
        .filter(|three| agree(three[0], three[2]) && !agree(three[0], three[1]))
        .map(|three| three[1].0)
        .collect();
    known.retain(|(at, _)| misread.binary_search(at).is_err());

    let page = |at: usize| {
        let next = known.partition_point(|(known, _)| *known < at);
        let from_before = known[..next].last().map(|&(known, number)| (at - known, number + (at - known) as u32));
        let from_after =
            known.get(next).map(|&(known, number)| (known - at, number.saturating_sub((known - at) as u32)));
        match (from_before, from_after) {
            // The page that opens or ends a part often has no head.
            (_, Some((0, number))) | (None, Some((1, number))) | (Some((1, number)), None) => Some((number, number)),
            (Some((_, first)), Some((_, last))) => Some((first, last)),
            _ => None,
        }
    };
    (0..read.len())
        .map(|at| {
            page(at).filter(|&(first, last)| 0 < first && first <= last).map(|(first, last)| Pages { first, last })
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settled(read: &[u32]) -> Vec<Option<(u32, u32)>> {
        let read: Vec<_> = read.iter().map(|&number| (number > 0).then_some(number)).collect();
        printed(&read).into_iter().map(|pages| pages.map(|pages| (pages.first, pages.last))).collect()
    }

    #[test]
    fn a_page_without_a_head_is_counted_from_its_neighbours() {
        assert_eq!(
            settled(&[0, 0, 100, 0, 102]),
            [None, Some((99, 99)), Some((100, 100)), Some((101, 101)), Some((102, 102))]
        );
    }

    #[test]
    fn a_misread_number_gives_way_to_its_neighbours() {
        assert_eq!(settled(&[10, 500, 12])[1], Some((11, 11)));
    }

    #[test]
    fn a_page_between_two_extracts_gets_only_what_is_certain() {
        assert_eq!(settled(&[10, 0, 40])[1], Some((11, 39)));
        assert_eq!(settled(&[10, 0, 11])[1], None);
    }
}
