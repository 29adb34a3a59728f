//! An open pack.

use std::collections::VecDeque;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::de::DeserializeOwned;

use super::pack::container::Container;
use super::pack::layout::{About, Part, decode};
use super::pack::table::Table;
use super::pack::{self, PackError};
use super::{Book, Drug, DrugRef, HospitalNotice, Monograph, OfficialList, Passage};
use crate::reply::Source;
use crate::vocabulary::Section;

/// Room for the largest prescription, and still only a few megabytes.
const CACHED_MONOGRAPHS: usize = 64;

/// The book, ready for questions. Opening reads the header and the edition, whatever the pack's size.
pub struct Formulary {
    pack: Container,
    source: Source,
    rebuilt: bool,
    /// The most recently used first.
    recent: Mutex<VecDeque<Arc<Monograph>>>,
    official_list: OnceLock<Option<OfficialList>>,
    pub(crate) official_index: OnceLock<crate::clinical::pairs::OfficialIndex>,
    notices: OnceLock<Vec<HospitalNotice>>,
}

impl Formulary {
    pub fn open(path: &Path) -> Result<Self, PackError> {
        Self::new(Container::open(path)?)
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, PackError> {
        Self::new(Container::new(bytes)?)
    }

    fn new(mut pack: Container) -> Result<Self, PackError> {
        let hash = pack.content_hash();
        let rebuilt = !pack.is_current();
        if rebuilt {
            pack = Container::new(pack::build(&pack.book()?, &|| ())?.bytes)?;
        }
        let About { edition, demo } = decode(pack.part(Part::About)?)?;
        Ok(Self {
            pack,
            source: Source { edition, pack: hash, demo },
            rebuilt,
            recent: Mutex::default(),
            official_list: OnceLock::new(),
            official_index: OnceLock::new(),
            notices: OnceLock::new(),
        })
    }

    pub fn source(&self) -> Source {
        self.source.clone()
    }

    /// The pack came from another release, so opening it derived everything again. That makes a start slow.
    pub fn was_rebuilt(&self) -> bool {
        self.rebuilt
    }

    /// Damage that a read has already met. It reads nothing itself.
    pub fn known_damage(&self) -> Option<PackError> {
        self.pack.damage()
    }

    /// Reads the whole file.
    pub fn check_every_block(&self) -> Result<(), PackError> {
        self.pack.check_every_block()
    }

    /// All that the pack was built from.
    pub fn book(&self) -> Result<Book, PackError> {
        self.pack.book()
    }

    /// The number of monographs.
    pub fn len(&self) -> usize {
        self.pack.sources().saturating_sub(1)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every drug id, in alphabetical order.
    pub fn ids(&self) -> Result<Vec<String>, PackError> {
        self.table::<usize>(Part::Ids)?.rows().map(|row| Ok(row?.0)).collect()
    }

    pub fn monograph(&self, id: &str) -> Result<Option<Arc<Monograph>>, PackError> {
        let Some(monograph) = self.glance_at(id)? else { return Ok(None) };
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent.retain(|other| other.id != id);
        recent.truncate(CACHED_MONOGRAPHS - 1);
        recent.push_front(Arc::clone(&monograph));
        Ok(Some(monograph))
    }

    /// Reads a monograph without keeping it, so that a look through many does not push out those in use.
    pub fn glance_at(&self, id: &str) -> Result<Option<Arc<Monograph>>, PackError> {
        let is_it = |monograph: &&Arc<Monograph>| monograph.id == id;
        let cached = self.recent.lock().unwrap_or_else(PoisonError::into_inner).iter().find(is_it).cloned();
        if cached.is_some() {
            return Ok(cached);
        }
        let read = self.table(Part::Ids)?.get(id)?.map(|number| decode(self.pack.monograph(number)?));
        // A file that is written over while it is open can fail here, after its checksum has passed.
        read.transpose().inspect_err(|error| self.pack.remember(error))
    }

    pub fn drug(&self, named: &DrugRef) -> Result<Drug, PackError> {
        let monograph = self.monograph(&named.id)?.ok_or_else(|| PackError::NoSuchDrug(named.id.clone()))?;
        Ok(Drug { named: named.clone(), monograph })
    }

    pub fn passage(&self, chunk_id: &str) -> Result<Option<Arc<Passage>>, PackError> {
        let Some((drug_id, _)) = chunk_id.split_once("__") else { return Ok(None) };
        let monograph = self.monograph(drug_id)?;
        Ok(monograph.and_then(|found| found.passages.iter().find(|passage| passage.id == chunk_id).cloned()))
    }

    pub fn official_list(&self) -> Result<Option<&OfficialList>, PackError> {
        Ok(self.once(&self.official_list, Part::OfficialList)?.as_ref())
    }

    pub fn notices(&self, drug_id: &str, section: Section) -> Result<Vec<&HospitalNotice>, PackError> {
        let all = self.once(&self.notices, Part::Notices)?;
        Ok(all.iter().filter(|notice| notice.drug_id == drug_id && notice.section == section).collect())
    }

    pub(super) fn part(&self, part: Part) -> Result<&[u8], PackError> {
        self.pack.part(part)
    }

    pub(super) fn table<V: DeserializeOwned>(&self, part: Part) -> Result<Table<'_, V>, PackError> {
        Table::new(self.part(part)?)
    }

    fn once<'a, T: DeserializeOwned>(&self, cell: &'a OnceLock<T>, part: Part) -> Result<&'a T, PackError> {
        if let Some(value) = cell.get() {
            return Ok(value);
        }
        let value = decode(self.part(part)?)?;
        Ok(cell.get_or_init(|| value))
    }
}

impl fmt::Debug for Formulary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Formulary").field("source", &self.source).finish_non_exhaustive()
    }
}
