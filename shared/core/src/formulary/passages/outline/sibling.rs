//! Finds the open label that a new one takes over from.

use super::{Open, Outline};
use crate::formulary::passages::label::{Kind, Label};
use crate::vocabulary::Population;

/// The first words of a label that heads a disease, rather than one of its forms.
const MAJOR: [&str; 4] = ["Bệnh", "Dự", "Điều", "Phòng"];

impl Outline<'_> {
    pub(super) fn sibling(&self, label: &Label) -> Option<usize> {
        let all = || self.open.iter().enumerate();
        let of_kind = |kind| all().filter(move |(_, open)| open.label.kind == kind);
        let found = match label.kind {
            Kind::Part => return Some(0),
            Kind::Group => all().find(|(_, open)| open.label.kind != Kind::Part),
            Kind::Who => {
                let others = || all().filter(|(_, open)| is_other_patient(open, label));
                // A disease with a line for each age group keeps them all, whoever it was listed under.
                let topic = self.open.iter().rposition(|open| open.label.kind == Kind::Topic).filter(|_| !label.alone);
                let is_its_line = |place, open: &Open| {
                    topic.is_some_and(|topic| place > topic)
                        && !open.label.scope.has_body_band()
                        && open.label.rank() >= label.rank()
                };
                others().find(|(place, open)| is_its_line(*place, open)).or_else(|| others().next())
            }
            Kind::Special => of_kind(Kind::Special).find(|(_, open)| !is_finer_state(&open.label, label)),
            Kind::Route => of_kind(Kind::Route).rfind(|(_, open)| !is_wider_route(&open.label, label)),
            Kind::Topic => self.sibling_topic(label),
            Kind::Clearance | Kind::Step | Kind::Aside => {
                // A detail takes over only from one in the same rule.
                let heads_rule = |open: &Open| match open.label.kind {
                    Kind::Topic | Kind::Special | Kind::Who => open.label.rank() > label.rank(),
                    _ => false,
                };
                let rule = self.open.iter().rposition(heads_rule);
                let is_peer = |open: &Open| !open.label.is_lead_in || label.is_lead_in || label.rank() > 0;
                of_kind(label.kind).rfind(|(place, open)| rule.is_none_or(|rule| *place > rule) && is_peer(open))
            }
        };
        found.map(|(place, _)| place)
    }

    /// Diseases nest too, so the sibling is the one that is printed the same way.
    fn sibling_topic(&self, label: &Label) -> Option<(usize, &Open)> {
        let is_afterthought = |place: usize, open: &Open| {
            let above = place.checked_sub(1).map(|above| &self.open[above]);
            let follows_rule = above.is_some_and(|above| above.label.kind == Kind::Who && above.spent);
            label.opens_paragraph && !open.label.opens_paragraph && open.label.rank() == 0 && follows_rule
        };
        let topics = || {
            let all = self.open.iter().enumerate();
            all.filter(|(place, open)| open.label.kind == Kind::Topic && !is_afterthought(*place, open))
        };
        let alike = || topics().filter(|(_, open)| open.label.emphasised == label.emphasised);
        let is_major = |label: &Label| label.alone && MAJOR.contains(&label.first_word());
        let leaves_subtypes = is_major(label) && alike().next_back().is_some_and(|(_, inner)| !is_major(&inner.label));
        if let Some(outer) = alike().next().filter(|(_, open)| leaves_subtypes && open.label.alone) {
            return Some(outer);
        }
        if label.emphasised {
            return alike().next_back().or_else(|| topics().next());
        }
        let starts_afresh =
            label.opens_paragraph || label.alone || self.piece().labels.iter().any(|next| next.kind == Kind::Who);
        alike()
            .rfind(|(_, open)| open.label.alone == label.alone)
            .or_else(|| alike().next_back())
            .or_else(|| topics().next_back().filter(|(_, open)| starts_afresh || open.spent))
    }
}

/// `new` is not a part of those whom `old` is for.
fn is_other_patient(open: &Open, new: &Label) -> bool {
    let old = &open.label;
    let (outer, inner) = (&old.scope, &new.scope);
    if old.kind != Kind::Who {
        return old.kind != Kind::Special && inner.excludes(outer);
    }
    let names_group = !inner.populations.is_empty();
    let is_repeat = outer.populations == inner.populations && !inner.has_body_band() && (new.alone || !old.alone);
    let is_next_band = [(outer.age, inner.age), (outer.weight, inner.weight), (outer.gestation, inner.gestation)]
        .into_iter()
        .filter_map(|(outer, inner)| outer.zip(inner))
        .any(|(outer, inner)| !(old.alone && !new.alone && outer.contains(&inner)));
    let starts_afresh = !old.alone
        && if names_group { outer.has_body_band() || old.is_stem } else { outer.has_body_band() && open.spent };
    let is_wider = names_group
        && inner.age.is_none()
        && outer.ages().zip(inner.ages()).is_some_and(|(outer, inner)| !outer.contains(&inner));
    let changes_adults = names_group && inner.has(Population::Adult) != outer.has(Population::Adult);
    inner.excludes(outer) || is_repeat || is_next_band || starts_afresh || is_wider || changes_adults
}

/// Dialysis, or a grade in a plain line, under the heading for kidneys or liver.
pub(super) fn is_finer_state(old: &Label, new: &Label) -> bool {
    let is_same_organ =
        (old.scope.is_renal() && new.scope.is_renal()) || new.scope.states().any(|state| old.scope.has(state));
    old.alone && new.kind == Kind::Special && new.rank() < old.rank() && is_same_organ
}

fn is_wider_route(old: &Label, new: &Label) -> bool {
    let (outer, inner) = (&old.scope.routes, &new.scope.routes);
    old.alone && outer.len() > inner.len() && inner.iter().all(|route| outer.contains(route))
}
