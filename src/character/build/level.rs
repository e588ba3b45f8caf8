//! Levels and classes.

use super::super::{Character, Class, Refusal};
use super::people;
use crate::rules::TOP_LEVEL;
use crate::rules::input::within;

/// What a level-up gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Growth {
    pub hitpoints: i32,
    /// The names of the new features.
    pub features: Vec<&'static str>,
    /// The spells that were written in the spellbook.
    pub spells: Vec<String>,
}

impl Character {
    /// The class that a level of the character went to.
    pub(crate) fn class_at(&self, level: i32) -> Option<Class> {
        self.data.build.multiclass.get(&level).copied().or(self.data.class)
    }

    /// Each class with its levels, in the order in which they were begun.
    pub(crate) fn classes(&self) -> Vec<(Class, i32)> {
        let mut classes: Vec<(Class, i32)> = Vec::new();
        for class in (1..=self.data.level).filter_map(|level| self.class_at(level)) {
            match classes.iter_mut().find(|(other, _)| *other == class) {
                Some((_, levels)) => *levels += 1,
                None => classes.push((class, 1)),
            }
        }
        classes
    }

    /// How many of `levels` more levels have a hit die to roll. The very first has none.
    pub(crate) fn levels_to_roll(&self, levels: i64) -> Result<i32, Refusal> {
        let levels = within("the number of levels", levels, 1..=TOP_LEVEL)?;
        match self.data.class {
            None => Ok(levels - 1),
            Some(_) if self.data.level + levels > TOP_LEVEL => {
                Err(Refusal::PastTopLevel((self.data.level + levels).into()))
            }
            Some(_) => Ok(levels),
        }
    }

    /// Adds levels in a class, or gives a classless character its first. A level without one of
    /// the hit die's `faces` takes the average.
    pub(crate) fn level_up(
        &mut self,
        class: Class,
        levels: i64,
        faces: &[i64],
    ) -> Result<Growth, Refusal> {
        let added = self.levels_to_roll(levels)?;
        let faces = faces.iter().map(|face| within("the hit die", *face, 1..=class.hit_die()));
        let faces: Vec<_> = faces.collect::<Result<_, _>>()?;
        let (hitpoints, known) = (self.hitpoints(), self.features());
        self.rebuild(|sheet| {
            let from = if sheet.data.class.is_some() { sheet.data.level } else { 1 };
            sheet.data.class.get_or_insert(class);
            sheet.data.level = from + added;
            let new = from + 1..=sheet.data.level;
            sheet.data.build.has_features = true;
            sheet.data.build.multiclass.extend(new.clone().map(|level| (level, class)));
            sheet.data.level_rolls.extend(new.zip(faces));
        });
        let features = self.features().into_iter().map(|grant| grant.name);
        let features = features.filter(|name| known.iter().all(|grant| grant.name != *name));
        let features = features.collect();
        let spells = if class.is_called("wizard") {
            people::write_spells(self, added as usize)
        } else {
            Vec::new()
        };
        Ok(Growth { hitpoints: self.hitpoints() - hitpoints, features, spells })
    }

    /// The sides of all its hit dice, the largest first.
    pub(in crate::character) fn all_hit_dice(&self) -> Vec<i32> {
        let classes = (1..=self.data.level).filter_map(|level| self.class_at(level));
        let mut dice: Vec<_> = classes.map(Class::hit_die).collect();
        dice.sort_by_key(|sides| -sides);
        dice
    }

    /// The sides of the hit dice that are left. The largest are spent first.
    pub(crate) fn hit_dice(&self) -> Vec<i32> {
        let mut dice = self.all_hit_dice();
        dice.split_off((self.state.hit_dice_spent as usize).min(dice.len()))
    }

    /// The next `count` hit dice, such as `2d10 + 1d6`.
    pub(crate) fn hit_dice_formula(&self, count: usize) -> String {
        let dice = self.hit_dice();
        let pools = dice[..count.min(dice.len())].chunk_by(|one, other| one == other);
        pools.map(|pool| format!("{}d{}", pool.len(), pool[0])).collect::<Vec<_>>().join(" + ")
    }
}
