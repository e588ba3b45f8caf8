//! Reads steps.

use super::parse::{keyword, listed_names};
use super::{
    Answer, Attack, Consequence, Edge, Part, Reader, Removal, Save, Step, Strike, parts, quoted,
    words,
};
use crate::rules::input::number;
use crate::rules::{
    Ability, Check, Condition, DamageType, Effect, Formula, Name, Refusal, Requirement, Skill,
    Subject, Tags, Trait, Typed,
};

/// The words that start a step, to offer in place of a slip.
const KEYWORDS: &str = "apply attack bonus cancel check contest create damage delay destroy \
                        dismiss dispel drain end exhaust explode fall forgo guard half halve heal if initiative kill \
                        mark note pool proof redirect reduce refund regain release reroll rescue \
                        rest revive roll save self source spare spend stabilise strike succeed \
                        survive switch take tally temp then twenty use wake";

impl Reader {
    fn steps(&mut self, text: &str) -> Result<Vec<Step>, Refusal> {
        let mut steps = Vec::new();
        self.nested(|this| {
            parts(text).into_iter().try_for_each(|part| this.step(part, &mut steps))
        })?;
        Ok(steps)
    }

    /// Adds the step, or the two that a part is short for.
    pub(super) fn step(&mut self, text: &str, steps: &mut Vec<Step>) -> Result<(), Refusal> {
        let (word, rest) = keyword(text);
        let step = match (word.as_str(), rest) {
            _ if text.starts_with(|c: char| c.is_ascii_digit() || c == '(') => {
                self.damage(text, false)?
            }
            ("damage" | "half", _) => self.damage(rest, word == "half")?,
            ("spare", "") => Step::Spare,
            ("explode", _) => Step::Explode(self.formula(rest)?),
            ("temp", _) if let Some((amount, time)) = rest.split_once(" for ") => {
                self.step(&format!("temp {amount}"), steps)?;
                return self.step(
                    &format!("apply {{ for {time}; until temp gone; on end {{ lose temp }} }}"),
                    steps,
                );
            }
            _ if let Some(answer) = self.answer(&word, rest)? => Step::Answer(answer),
            _ if let Some(consequence) = self.consequence(&word, rest, text)? => {
                Step::After(consequence)
            }
            _ => self.branching(text)?,
        };
        steps.push(step);
        Ok(())
    }

    fn damage(&mut self, formula: &str, is_halved: bool) -> Result<Step, Refusal> {
        Ok(Step::Damage { formula: self.formula(formula)?, is_halved })
    }

    fn formula_or(&mut self, text: &str, usual: &str) -> Result<Formula, Refusal> {
        self.formula(if text.is_empty() { usual } else { text })
    }

    fn answer(&mut self, word: &str, rest: &str) -> Result<Option<Answer>, Refusal> {
        self.reads.margin |= matches!(word, "bonus" | "guard" | "twenty");
        Ok(Some(match (word, rest) {
            ("bonus", _) => Answer::Bonus(self.formula(rest)?),
            ("guard", _) => Answer::Guard(self.formula(rest)?),
            ("reduce", _) => Answer::Reduce(self.formula(rest)?),
            ("survive", _) => Answer::Survive(self.formula_or(rest, "1")?),
            ("succeed", "") => Answer::Succeed,
            ("reroll", "" | "adv") => Answer::Reroll { has_advantage: rest == "adv" },
            ("halve", "") => Answer::Halve,
            ("cancel", "") => Answer::Cancel,
            ("delay", "") => Answer::Delay,
            ("twenty", "") => Answer::Twenty,
            ("redirect", "" | "as own") => Answer::Redirect { is_seized: !rest.is_empty() },
            ("refund", "") => Answer::Refund,
            ("forgo", _) => {
                let (dice, of) = keyword(rest);
                Answer::Forgo {
                    dice: number("the dice to forgo", &dice, 1..=99)?,
                    of: Name::lower(of),
                }
            }
            _ => return Ok(None),
        }))
    }

    fn consequence(
        &mut self,
        word: &str,
        rest: &str,
        text: &str,
    ) -> Result<Option<Consequence>, Refusal> {
        self.reads.health |= matches!(
            word,
            "heal" | "hit" | "set" | "temp" | "kill" | "fall" | "drain" | "revive" | "stabilise"
        );
        Ok(Some(match (word, rest) {
            ("heal", _) => {
                let (rest, ceiling) = rest
                    .split_once(" up to ")
                    .map_or((rest, None), |(rest, most)| (rest, Some(most)));
                let shared = rest.strip_prefix("shared ");
                Consequence::Heal {
                    formula: self.formula(shared.unwrap_or(rest))?,
                    is_shared: shared.is_some(),
                    ceiling: ceiling.map(|most| self.formula(most)).transpose()?,
                }
            }
            ("temp", _) => Consequence::Temporary(self.formula(rest)?),
            ("lose", "temp") => Consequence::LoseTemporary,
            ("set", _) if let Some(amount) = rest.strip_prefix("hp ") => {
                Consequence::SetHitPoints(self.formula(amount)?)
            }
            ("lose", _) if let Some(amount) = rest.strip_prefix("hp ") => {
                self.reads.health = true;
                Consequence::LoseHitPoints(self.formula(amount)?)
            }
            ("drain", _) => Consequence::Drain(self.formula_or(rest, "damage")?),
            ("tally", _) => Consequence::Tally(self.formula_or(rest, "damage")?),
            ("dismiss", "") => Consequence::End(Removal::ChosenSpell),
            ("release", _) => Consequence::End(Removal::Caused(listed_names(rest))),
            ("kill", "") => Consequence::Kill,
            ("fall", "") => Consequence::Fall,
            ("stabilise" | "stabilize", "") => Consequence::Stabilise,
            ("revive", _) => Consequence::Revive(self.formula_or(rest, "1")?),
            ("exhaust", "") => Consequence::Exhaust(1),
            ("exhaust", _) => {
                Consequence::Exhaust(number("the levels of exhaustion", rest, -6..=6)?)
            }
            ("end", _) => Consequence::End(match keyword(rest) {
                _ if rest == "this" => Removal::This,
                _ if rest == "concentration" => Removal::Concentration,
                (word, level) if word == "spells" => {
                    Removal::Spells((!level.is_empty()).then(|| self.formula(level)).transpose()?)
                }
                _ if let Some(name) = rest.strip_prefix("all since ") => {
                    Removal::Since(Name::lower(name))
                }
                _ if let Some(names) = rest.strip_prefix("one of ") => {
                    Removal::OneOf(listed_names(names))
                }
                _ if let Some(names) = rest.strip_prefix("one effect of ") => {
                    Removal::OneEffect(listed_names(names))
                }
                _ if let Some(names) = rest.strip_prefix("nonmagical ") => {
                    Removal::Mundane(listed_names(names))
                }
                _ if let Some((names, test)) = rest.split_once(" caused by ") => {
                    Removal::From(listed_names(names), Requirement::read(test, false, self)?)
                }
                _ => Removal::All(listed_names(rest)),
            }),
            ("dispel", "") => Consequence::End(Removal::Dispel),
            ("rest", "") => Consequence::Rest,
            ("regain" | "create", _)
                if let Some(level) = rest.strip_prefix("slot ")
                    && !level.starts_with(|c: char| c.is_ascii_digit()) =>
            {
                Consequence::Slot { level: self.formula(level)?, is_created: word == "create" }
            }
            ("create", _) => Consequence::Create(Name::lower(rest)),
            ("proof", "") => Consequence::Proof(None),
            ("proof", _) if let Some(action) = rest.strip_prefix("against ") => {
                Consequence::Proof(Some(Name::lower(action)))
            }
            ("wake", "") => Consequence::End(Removal::Sleep),
            ("rescue", "") => Consequence::Rescue,
            ("switch", _) => Consequence::Switch(Name::lower(rest)),
            ("destroy", "") => Consequence::Destroy,
            ("lose", "magic items") => Consequence::LoseItems,
            ("take", _) => Consequence::Take(Name::lower(rest)),
            ("hit", "die") => Consequence::HitDie,
            ("initiative", _) => Consequence::Initiative(self.formula(rest)?),
            ("regain" | "spend", _) => self.counting(rest, word == "spend")?,
            ("use", _) => Consequence::Use(Name::lower(rest)),

            ("extra", "action") => Consequence::ExtraAction,
            ("note", _) => Consequence::Note(rest.to_owned()),
            ("apply" | "mark", _) => {
                let Part { head, block, .. } = Part::read(text)?;
                let effect =
                    self.inner_effect(block.ok_or_else(|| {
                        Refusal::Part(text.to_owned(), "put the effect in braces")
                    })?)?;
                if word == "mark" {
                    Consequence::Mark { name: quoted(head), effect }
                } else {
                    Consequence::Apply { name: quoted(head), effect }
                }
            }
            _ if word == "choice" || Condition::lookup(word).is_some() => {
                Consequence::Apply { name: None, effect: self.inner_effect(text)? }
            }
            _ => return Ok(None),
        }))
    }

    fn inner_effect(&mut self, text: &str) -> Result<Box<Effect>, Refusal> {
        if text.trim().is_empty() {
            return Ok(Box::default());
        }
        let effect = self.nested(|this| this.effect(text, &|_| false))?;
        effect.formulas().try_for_each(Formula::check_syntax)?;
        Ok(effect.into())
    }

    /// Reads `ki`, `ki 4` or `slot 2 1`.
    fn counting(&mut self, text: &str, spends: bool) -> Result<Consequence, Refusal> {
        let mut name = words(text);
        let is_amount = |word: &mut &str| {
            word.parse::<Formula>().is_ok_and(|formula| formula.summands().is_some())
                || word.starts_with('(')
        };
        let has_amount = name.len() > if text.starts_with("slot ") { 2 } else { 1 };
        let amount = name.pop_if(|word| has_amount && is_amount(word)).unwrap_or("1");
        let amount =
            self.formula(&if spends { format!("-({amount})") } else { amount.to_owned() })?;
        Ok(Consequence::Regain { counter: Name::lower(&name.join(" ")), amount })
    }

    /// A step with steps inside it.
    fn branching(&mut self, text: &str) -> Result<Step, Refusal> {
        let Part { head, block, otherwise } = Part::read(text)?;
        let ((word, rest), block) = (keyword(head), block.unwrap_or_default());
        let step = match word.as_str() {
            "attack" => Step::Attack(self.attack(rest, block, otherwise)?.into()),
            "save" | "check" => {
                Step::Save(self.save(word == "save", rest, block, otherwise)?.into())
            }
            "if" => Step::If {
                test: Requirement::read(rest, false, self)?,
                then: self.steps(block)?,
                otherwise: self.steps(otherwise)?,
            },
            _ if !otherwise.is_empty() => {
                return Err(Refusal::Part(head.to_owned(), "it takes no `else`"));
            }
            "strike" => Step::Strike(Strike { hit: self.steps(block)?, ..strike(rest)? }),
            "contest" => {
                let (own, other) = rest
                    .split_once(" vs ")
                    .ok_or_else(|| Refusal::Part(head.to_owned(), "put `vs` between the checks"))?;
                Step::Contest {
                    own: if own == "spellcasting" { Vec::new() } else { checks(own, false)? },
                    other: checks(other, false)?,
                    won: self.steps(block)?,
                }
            }
            "roll" => Step::Roll { formula: self.formula(rest)?, steps: self.steps(block)? },
            "pool" => {
                self.reads.health = true;
                Step::Pool { formula: self.formula(rest)?, steps: self.steps(block)? }
            }
            "then" | "self" | "other" | "source" | "marked" => {
                let whom = match word.as_str() {
                    "then" => Subject::Target,
                    "self" => Subject::Own,
                    "source" => Subject::Source,
                    "marked" => Subject::Marked,
                    _ => Subject::Other,
                };
                Step::After(Consequence::Then { whom, steps: self.steps(block)? })
            }
            _ => return Err(Refusal::unknown("step", &word, &Vec::from_iter(KEYWORDS.split(' ')))),
        };
        Ok(step)
    }

    fn attack(&mut self, head: &str, hit: &str, miss: &str) -> Result<Attack, Refusal> {
        let (mut bonus, mut tags) = (None, Tags::from(Trait::Attack));
        let (head, edge) = self.edge(head)?;
        let is_bolt = head.contains(&"bolt");
        for word in head.into_iter().filter(|word| *word != "bolt") {
            match word.starts_with(char::is_alphabetic) {
                true => tags |= word.parse::<Trait>()?,
                false => bonus = Some(self.formula(word)?),
            }
        }
        tags |= if tags.has(Trait::Ranged) { Trait::Ranged } else { Trait::Melee };
        tags |= match (bonus.is_none() && !tags.has(Trait::Weapon)) || tags.has(Trait::Spell) {
            true => Tags::from(Trait::Spell) | Trait::Magical,
            false => Tags::from_iter((!is_bolt).then_some(Trait::Weapon)),
        };
        let hit = self.steps(hit)?;
        let types: Tags = Step::tags_of(&hit).damage_types().iter().collect();
        Ok(Attack { bonus, tags: tags | types, edge, hit, miss: self.steps(miss)? })
    }

    fn save(
        &mut self,
        is_save: bool,
        head: &str,
        failure: &str,
        success: &str,
    ) -> Result<Save, Refusal> {
        let (head, edge) = self.edge(head)?;
        let (mut rolls, mut dc, mut half) = (Vec::new(), None, false);
        let (mut head, mut against) = (head.into_iter(), Tags::default());
        while let Some(word) = head.next() {
            match word {
                "against" => against |= head.next().unwrap_or_default().parse::<DamageType>()?,
                "half" => half = true,
                "dc" | "scale" | "amount" => dc = Some(self.formula(word)?),
                _ if word.starts_with(char::is_alphabetic) => rolls.push(word),
                _ => dc = Some(self.formula(word)?),
            }
        }
        let rolls = rolls.join(" ");
        let is_of_casting = !is_save && rolls == "spellcasting";
        let is_open = is_of_casting || rolls == "choice";
        let checks = if is_open { Vec::new() } else { checks(&rolls, is_save)? };
        let outer = if is_save {
            std::mem::replace(&mut self.save_around, rolls)
        } else {
            self.save_around.clone()
        };
        let (failure, success) = (self.steps(failure)?, self.steps(success)?);
        self.save_around = outer;
        let tags = Step::tags_of(&failure) | against;
        let is_bare = !is_save && dc.is_none() && failure.is_empty() && success.is_empty();
        Ok(Save { is_bare, checks, is_of_casting, dc, half, edge, tags, failure, success })
    }

    /// Takes `adv` or `dis if undead` off the words of an attack or a save.
    fn edge<'h>(&mut self, head: &'h str) -> Result<(Vec<&'h str>, Option<Edge>), Refusal> {
        let (before, test) = head.split_once(" if ").unwrap_or((head, ""));
        if test.contains(" if ") {
            return Err(Refusal::Part(head.to_owned(), "a roll takes only one `if`"));
        }
        let (mut words, test) = (words(before), Requirement::read(test, false, self)?);
        let is_advantage = match words.extract_if(.., |word| matches!(*word, "adv" | "dis")).last()
        {
            Some(word) => word == "adv",
            None if test.is_empty() => return Ok((words, None)),
            None => return Err(Refusal::Part(head.to_owned(), "put `adv` or `dis` before `if`")),
        };
        Ok((words, Some(Edge { is_advantage, test })))
    }
}

/// Reads `melee with spell_mod as radiant`.
fn strike(head: &str) -> Result<Strike, Refusal> {
    let (mut strike, words) = (Strike::default(), words(head));
    let mut rest = &words[..];
    while let [word, more @ ..] = rest {
        rest = more.get(1..).unwrap_or_default();
        match (*word, more.first().copied()) {
            ("with", Some("spell_mod")) => strike.uses_spell_modifier = true,
            ("without", Some("modifier")) => strike.lacks_modifier = true,
            ("as", Some(kind)) => strike.deals = Some(Typed::read(kind)?),
            _ => (strike.tags, rest) = (strike.tags | word.parse::<Trait>()?, more),
        }
    }
    Ok(strike)
}

/// Reads `str or dex`, or `athletics or acrobatics`.
fn checks(text: &str, is_save: bool) -> Result<Vec<Check>, Refusal> {
    let check = |name: &str| match Skill::lookup(name) {
        Some(skill) if !is_save => Ok(Check::Skill(skill)),
        _ if name.trim().is_empty() => Err(Refusal::Empty("ability of the save")),
        _ => Ok(name.parse::<Ability>().map(if is_save { Check::Save } else { Check::Ability })?),
    };
    text.split(" or ").map(check).collect()
}
