//! `/damage`, `/heal`, `/temp`, `/deathsave`, `/concentrate`, hit dice and rests.

use super::players::Players;
use super::stage::Stage;
use crate::character::Field;
use crate::combat::{
    Act, Ask, Context, D20Change, Dice, Id, Nature, Purpose, Rider, RollWords, State, Term, Usable,
};
use crate::engine::{Cause, Fragment};
use crate::game::line::misspelt_type;
use crate::game::words::last_word;
use crate::game::{Error, Result, RollMode};
use crate::rules::{Refusal, Rest};
use crate::text::english::capitalised;
use crate::turn::{Script, refuse_misspelt_type};

impl RollMode {
    fn change(self) -> Option<D20Change> {
        [None, Some(D20Change::Advantage), Some(D20Change::Disadvantage)][self as usize]
    }
}

impl Players<'_> {
    fn amount(&self, typed: &str) -> Result<Fragment> {
        let spelled = || Fragment::parse(&self.names.spelled_out(typed), &self.names).ok();
        let formula = Fragment::parse(typed, &self.names)
            .or_else(|error| spelled().ok_or_else(|| misspelt_type(typed, error)));
        formula.map_err(Error::in_formula(typed))
    }

    /// `words` are a formula, and then perhaps `crit`.
    pub fn damage(&mut self, words: &str, targets: &[String]) -> Result<Act> {
        let (targets, (plain, last)) = (self.kept(targets)?, last_word(words));
        let critical = last.eq_ignore_ascii_case("crit") && !plain.is_empty();
        let formula = self.amount(if critical { plain } else { words })?;
        refuse_misspelt_type(&formula)?;
        let words =
            RollWords { critical, properties: Term::properties(&formula), ..RollWords::default() };
        let terms = Term::of_text(plain, Ok(formula));
        if let Some(error) = terms
            .iter()
            .find_map(|term| term.fragment().err())
            .filter(|error| error.cause == Cause::MixedDamage)
        {
            return Err(Refusal::Formula(error.cause.to_string()).into());
        }
        let act = Act::new(self.scene.nobody(None), Usable::plain_damage(), &targets);
        Ok(Act { words, riders: Some([Rider::Terms(terms)].into()), ..act })
    }

    /// The one who is named, or else the first likely actor for whom `fits` holds.
    fn one(&mut self, targets: &[String], fits: impl Fn(&Self, Id) -> bool) -> Result<Id> {
        let likely =
            self.likely_actors().into_iter().find(|who| targets.is_empty() && fits(self, *who));
        match likely.map_or_else(|| self.kept(targets), |who| Ok(vec![who]))?[..] {
            [who] => Ok(who),
            _ => Err(crate::encounter::FightError::OneCharacter.into()),
        }
    }

    /// A command for the character in play alone is refused if that is dead.
    fn check_alive(&mut self, targets: &[String]) -> Result<()> {
        if targets.is_empty() {
            let me = self.me()?;
            self.sheet(me)?.check_alive()?;
        }
        Ok(())
    }
}

impl Stage<'_> {
    pub fn damage(&mut self, words: &str, targets: &[String]) -> Result<()> {
        self.players.check_alive(targets)?;
        let act = self.players.damage(words, targets)?;
        self.roller = self.players.names.me().map(|sheet| sheet.name().to_owned());
        let script = Script::of_act(&act, words, self.players.combat())?;
        self.perform(&script);
        Ok(())
    }

    /// One roll serves all the targets.
    pub fn help(&mut self, purpose: Purpose, formula: &str, targets: &[String]) -> Result<()> {
        self.players.check_alive(targets)?;
        let (targets, terms) = (
            self.players.kept(targets)?,
            Term::of_text(formula, Ok(self.players.amount(formula)?)),
        );
        let amount = self.roll_terms(purpose, formula, terms);
        for target in targets {
            match purpose {
                Purpose::Temporary => self.play().grant_temporary(target, amount),
                _ => drop(self.play().heal(target, amount)),
            }
        }
        self.play().settle();
        Ok(())
    }

    fn roll_terms(&mut self, purpose: Purpose, text: &str, mut terms: Vec<Term>) -> i64 {
        self.recorder.text = Some(text.into());
        self.recorder.roll(
            &Ask { purpose, target: None, name: None, defences: Default::default() },
            &mut terms,
        );
        terms.iter().filter_map(|term| term.value).fold(0, i64::saturating_add)
    }

    pub fn death_save(&mut self, mode: RollMode, targets: &[String]) -> Result<()> {
        let is_dying =
            |players: &Players, who| matches!(players.combat().state(who), State::Dying { .. });
        let who = self.players.one(targets, is_dying)?;
        self.players.sheet(who)?.check_alive()?;
        if !is_dying(&self.players, who) {
            return Err(Refusal::NotDying.into());
        }
        self.settles = Some(who);
        self.play().death_save(who, mode.change());
        Ok(())
    }

    pub fn concentrate(&mut self, dc: i32, mode: RollMode, targets: &[String]) -> Result<()> {
        let is_concentrating = |players: &Players, who| players.combat()[who].is_concentrating();
        let me = self
            .players
            .me()
            .ok()
            .filter(|me| targets.is_empty() && is_concentrating(&self.players, *me));
        let who = me.map_or_else(|| self.players.one(targets, is_concentrating), Ok)?;
        if !is_concentrating(&self.players, who) {
            return Err(Error::NothingTo("concentrate on"));
        }
        self.settles = Some(who);
        self.play().concentration_save(who, dc, mode.change());
        self.play().settle();
        Ok(())
    }

    /// Spends so many hit dice of each one, during a rest if there is one.
    pub fn rest(&mut self, rest: Option<Rest>, hit_dice: i64, targets: &[String]) -> Result<()> {
        let (mut rested, resting) = (Vec::new(), self.players.kept(targets)?);
        for &who in &resting {
            let is_monster = self.players.combat().own_profile(who).nature == Nature::Monster;
            let monsters_rest = rest.filter(|_| is_monster);
            match monsters_rest {
                Some(_) if self.players.combat()[who].is_up() => {}
                Some(rest) => return Err(Refusal::TooHurtToRest(rest.name()).into()),
                None => self.players.sheet(who)?.check_can_rest(rest.unwrap_or(Rest::Short))?,
            }
            if let Some(rest) = rest.filter(|rest| !self.play().rest(who, *rest, &resting)) {
                self.say(format!("{} gains nothing from the {rest} rest.", self.players.name(who)));
                continue;
            }
            if let Some(rest) = monsters_rest {
                self.say(format!("{} takes a {rest} rest.", self.players.name(who)));
                self.play().recover(who, rest);
                continue;
            }
            let spends = rest.is_none() || hit_dice != 0;
            if spends {
                self.roll_hit_dice(who, hit_dice)?;
            }
            rested.push((who, spends));
        }
        for (who, has_spent) in rested {
            let due = self.players.sheet(who)?.charges_due().into_iter();
            let mut charges = Vec::new();
            for (counter, formula) in due.filter(|_| rest == Some(Rest::Long)) {
                let terms = Term::parse(formula.text(), self.players.sheet(who)?);
                charges.push((counter, self.roll_terms(Purpose::Number, formula.text(), terms)));
            }
            let can_heal = self.players.combat().bar_to_healing(who, &Context::of(who)).is_none();
            let sheet = self.sheet_mut(who)?;
            let hit_points = sheet.current_hitpoints();

            rest.map(|rest| sheet.rest(rest)).transpose()?;
            if !can_heal {
                sheet.set(Field::CurrentHitpoints, &hit_points.to_string())?;
            }
            let rested = rest
                .map(|rest| format!("{} takes a {rest} rest. {}.", sheet.name(), sheet.health()));
            let regained = Vec::from_iter(charges.iter().map(|(counter, rolled)| {
                format!(
                    "{} regains {}.",
                    capitalised(counter),
                    sheet.regain_charges(counter, *rolled)
                )
            }));
            let left = has_spent.then(|| format!("Hit dice left: {}.", sheet.hit_dice_left()));
            rested.into_iter().chain(regained).chain(left).for_each(|sentence| self.say(sentence));
        }
        Ok(())
    }

    fn roll_hit_dice(&mut self, who: Id, count: i64) -> Result<()> {
        let sheet = self.players.sheet(who)?;
        sheet.next_hit_die()?;
        let count = crate::rules::input::within(
            "the number of hit dice",
            count,
            1..=sheet.hit_dice_left(),
        )?;
        let formula = sheet.hit_dice_formula(count as usize);
        let plan = crate::engine::plan(&formula, &self.players.names.of(sheet))
            .map_err(Error::in_formula(&formula))?;
        let mut session = plan.session().map_err(Error::in_formula(&formula))?;
        let rolled = self
            .recorder
            .roll_part(&mut session, &plan.parts()[0])
            .map_err(Error::in_formula(&formula))?;
        let mut faces = Vec::from_iter(
            rolled.iter().flat_map(|outcome| &outcome.roll.dice).map(|die| die.value),
        );
        if let ([told], true) = (rolled, faces.is_empty()) {
            // A total from the table is spread over the dice.
            let (sum, count) = (
                told.roll.total
                    - i64::from(count * sheet.modifier(crate::rules::Ability::Constitution)),
                i64::from(count),
            );
            faces = (0..count).map(|die| (sum + count - 1 - die).div_euclid(count)).collect();
        }
        for (face, sides) in faces.iter().zip(sheet.hit_dice()) {
            crate::rules::input::within("the hit die", *face, 1..=sides)?;
        }
        self.roller = Some(self.players.name(who));
        self.play().spend_hit_dice(who, &faces);
        Ok(())
    }
}
