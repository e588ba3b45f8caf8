//! A sheet's state in play: how it goes into a combat and comes back, and rests.

use super::sheet::FATAL_EXHAUSTION;
use super::{Character, Find, Refusal, Rest, RulesYear, counters, keep_effects, restore_effects};
use crate::combat::{Combat, Health, Id, State};

impl Character {
    pub(crate) fn current_hitpoints(&self) -> i32 {
        (self.hitpoints() - self.state.damage_taken).max(0)
    }

    pub(super) fn is_down(&self) -> bool {
        self.state.damage_taken > 0 && self.current_hitpoints() == 0
    }

    pub(crate) fn temporary_hitpoints(&self) -> i32 {
        self.state.temporary_hitpoints
    }

    pub(crate) fn hit_dice_left(&self) -> i32 {
        self.data.level - self.state.hit_dice_spent
    }

    pub(crate) fn state(&self) -> State {
        if self.state.damage_taken == 0 && self.state.exhaustion < FATAL_EXHAUSTION {
            return State::Up;
        }
        let alone = self.alone();
        alone.combat.state(alone.own)
    }

    /// Gives `who`, whose profile is this sheet's, its effects, its wounds and what it has left.
    pub(crate) fn restore(&self, combat: &mut Combat, who: Id, find: Find) {
        combat[who].health.exhaustion = self.state.exhaustion as u8;
        combat[who].health.hit_dice_spent = self.state.hit_dice_spent as u8;
        restore_effects(&self.state.effects, self.state.concentration.as_ref(), combat, who, find);
        let (hp, health) =
            ((combat[who].derived.max_hp - self.state.damage_taken).max(0), combat[who].health);
        combat[who].health = Health { hp, temporary: self.state.temporary_hitpoints, ..health };
        if hp == 0 {
            (combat[who].health.successes, combat[who].health.failures) =
                (self.state.death_successes as u8, self.state.death_failures as u8);
            combat.refresh(who);
        }
        for place in 0..combat[who].counters.len() {
            let counter = combat.own_profile(who).counters[place];
            let left = counters::left_of(self, counter.name.text(), counter.max.into());
            combat[who].counters[place] = left as i16;
        }
    }

    /// Takes over all that has happened to `who`.
    pub(crate) fn keep(&mut self, combat: &Combat, who: Id) {
        let (one, health) = (&combat[who], combat[who].health);
        self.state.concentration = keep_effects(&mut self.state.effects, combat, who);
        self.state.damage_taken = one.derived.max_hp - health.hp;
        self.state.hit_dice_spent = health.hit_dice_spent.into();
        (self.state.temporary_hitpoints, self.state.exhaustion) =
            (health.temporary, health.exhaustion.into());
        (self.state.death_successes, self.state.death_failures) =
            (health.successes.into(), health.failures.into());
        for (counter, left) in combat.own_profile(who).counters.iter().zip(&one.counters) {
            counters::set_left(self, counter.name.text(), counter.max.into(), (*left).into());
        }
    }

    /// The sides of the next hit die, if one can be spent.
    pub(crate) fn next_hit_die(&self) -> Result<i32, Refusal> {
        self.check_can_rest(Rest::Short)?;
        self.data.class.ok_or(Refusal::NoClass)?;
        self.hit_dice().first().copied().ok_or(Refusal::NoHitDice)
    }

    /// Refills what a rest does. Its hit dice and the effects that it ends are a combat's matter.
    pub(crate) fn rest(&mut self, rest: Rest) -> Result<(), Refusal> {
        self.check_can_rest(rest)?;
        counters::refill(self, rest);
        if rest == Rest::Long {
            self.state.exhaustion = (self.state.exhaustion - 1).max(0);
            self.state.damage_taken = 0;
            self.state.temporary_hitpoints = 0;
            self.state.hit_dice_spent = match self.data.rules {
                RulesYear::Of2014 => {
                    (self.state.hit_dice_spent - (self.data.level / 2).max(1)).max(0)
                }
                RulesYear::Of2024 => 0,
            };
        }
        Ok(())
    }

    /// Only the short rest of 2014 can begin at 0 hit points.
    pub(crate) fn check_can_rest(&self, rest: Rest) -> Result<(), Refusal> {
        self.check_alive()?;
        if self.current_hitpoints() == 0
            && (rest, self.data.rules) != (Rest::Short, RulesYear::Of2014)
        {
            return Err(Refusal::TooHurtToRest(rest.name()));
        }
        Ok(())
    }

    pub(crate) fn check_alive(&self) -> Result<(), Refusal> {
        match self.state() {
            State::Dead if self.state.exhaustion == FATAL_EXHAUSTION => {
                Err(Refusal::DeadOfExhaustion)
            }
            State::Dead => Err(Refusal::Dead),
            _ => Ok(()),
        }
    }
}

pub(super) fn clear_death_saves(sheet: &mut Character) {
    sheet.state.death_successes = 0;
    sheet.state.death_failures = 0;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::character::Counter;

    #[test]
    fn at_no_hit_points_only_the_short_rest_of_2014_is_allowed() {
        for state in ["death successes=0", "death successes=3"] {
            let down =
                |year| Character::having(&format!("class=monk,rules={year},current hp=0,{state}"));
            for (year, rest) in [(2014, Rest::Long), (2024, Rest::Long), (2024, Rest::Short)] {
                assert_eq!(down(year).rest(rest), Err(Refusal::TooHurtToRest(rest.name())));
            }
            assert_eq!(down(2024).next_hit_die(), Err(Refusal::TooHurtToRest("short")));
            assert_eq!(down(2014).rest(Rest::Short), Ok(()));
        }
    }

    #[test]
    fn rests_refill_what_the_rules_year_says() {
        let mut monk = Character::having("class=monk,level=5,con=14,current hp=1,hit dice=0");
        monk.data.counters.put(Counter::new("ki", None, 5, Rest::Short).unwrap());
        monk.data.counters.put(Counter::new("luck", Some(0), 3, Rest::Long).unwrap());
        assert_eq!(monk.spend_counter("Ki", 2).unwrap().current, 3);
        assert!(monk.spend_counter("ki", 4).is_err());
        assert_eq!(monk.next_hit_die(), Err(Refusal::NoHitDice));
        monk.rest(Rest::Short).unwrap();
        assert_eq!([0, 1].map(|at| monk.data.counters[at].current), [5, 0]);
        monk.rest(Rest::Long).unwrap();
        assert_eq!((monk.current_hitpoints(), monk.hit_dice_left()), (38, 2));
        monk.data.rules = RulesYear::Of2024;
        monk.rest(Rest::Long).unwrap();
        assert_eq!(monk.hit_dice_left(), 5);
    }
}
