//! Builds the name tables of a pack.

mod brand_label;
mod brands;
mod generics;

use std::collections::BTreeMap;

use generics::Generics;

use super::entry::Usage;
use super::{BrandReport, Printed, complete, near};
use crate::formulary::Book;
use crate::formulary::pack::layout::Part;
use crate::formulary::pack::{BuildError, table};

pub(in crate::formulary) fn index(
    book: &Book,
    printed: &[Printed],
    parts: &mut BTreeMap<Part, Vec<u8>>,
) -> Result<BrandReport, BuildError> {
    let mut vocabulary: BTreeMap<String, Usage> = BTreeMap::new();
    for (word, &usage) in printed.iter().flat_map(|one| &one.vocabulary) {
        vocabulary.entry(word.to_string()).or_default().add(usage);
    }
    let generics = Generics::gather(book, printed)?;
    let (brands, report) = brands::gather(book, printed, &generics, &vocabulary)?;
    parts.insert(Part::Synonyms, table::write(&generics.synonyms())?);

    let mut names = generics.into_rows();
    names.extend(brands);
    parts.extend([
        (Part::Names, table::write(&names)?),
        (Part::Vocabulary, table::write(&vocabulary)?),
        (Part::NearMisses, near::write(names.keys())),
        (Part::Suggestions, complete::write(&names)?),
    ]);
    Ok(report)
}
