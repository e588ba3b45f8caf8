//! The chance that each attack hits, against a few armour classes.

use super::super::{Alone, Character};
use crate::combat::odds::{Question, Repeated};
use crate::combat::{Act, Kind, Payment, Profile, Side, Usable};
use crate::narrate::Summary;
use crate::probability::meter::Meter;
use crate::rules::formula_name;

pub(super) const ARMOUR_CLASSES: [i32; 4] = [12, 15, 18, 21];

/// The weapons, and then the spells that roll to hit.
pub(super) fn attack_chances(sheet: &Character) -> Vec<(Summary, Vec<f64>)> {
    let Alone { mut combat, own, nobody } = sheet.alone_in_full();
    let targets = ARMOUR_CLASSES
        .map(|class| combat.add(Profile::dummy(Some(class), sheet.book()), Side::Foes));
    let chance = |usable: &Usable, target| {
        let act = Act { payment: Payment::Nothing, ..Act::new(own, *usable, &[target]) };
        let stroke = combat.strokes(&act, &mut |_: &Usable, _| 0.0).ok()?.into_iter().next()?;
        let question = Question {
            combat: &combat,
            strokes: &[Repeated { stroke, times: 1 }],
            earlier: 0,
            target: Some(target),
            depth: None,
        };
        let verdicts = question.first_attack(&mut Meter::new(&mut |_| true)).ok()??;
        Some(verdicts.success + verdicts.critical)
    };
    let usables = &combat.own_profile(own).usables;
    let weapons = sheet
        .attack_actions()
        .into_iter()
        .map(|attack| formula_name(&attack.name))
        .chain(["unarmed_strike".into()]);
    let weapons = weapons.filter_map(|name| usables.iter().find(|usable| usable.name.is(&name)));
    let spells =
        usables.iter().filter(|usable| usable.kind == Kind::Spell && usable.activity.attacks());
    let row = |usable: &Usable| {
        Some((
            Summary::of(&combat, own, usable, nobody),
            targets.iter().map(|target| chance(usable, *target)).collect::<Option<_>>()?,
        ))
    };
    let mut rows: Vec<(Summary, Vec<f64>)> = Vec::new();
    // Two features may give one spell, and one name rolls only the first.
    for (summary, chances) in weapons.chain(spells).filter_map(row) {
        if rows.iter().all(|(other, _)| other.name != summary.name) {
            rows.push((summary, chances));
        }
    }
    rows
}
