//! Steps that roll or branch, in words.

use super::{Describer, either, listed, spaced};
use crate::rules::{
    Attack, Check, Edge, Formula, Name, Requirement, Save, Step, Strike, Tag, Test, Trait, Typed,
    Variable,
};

impl Describer<'_> {
    /// `lead` and the steps. Nothing if there are none.
    pub(super) fn branch(&self, lead: &str, steps: &[Step]) -> String {
        let parts = Vec::from_iter(steps.iter().map(|step| self.step(step)));
        let is_long = |part: &String| {
            part.contains([',', ';'])
                || [" or ", " and ", " until "].iter().any(|it| part.contains(it))
        };
        let between = if parts.iter().any(is_long) { ", and " } else { " and " };
        match listed(parts, between) {
            words if words.is_empty() => words,
            words => format!("{lead}{words}"),
        }
    }

    /// Like `branch`, in brackets if what follows could be taken for a part of it.
    pub(super) fn closed_branch(&self, lead: &str, steps: &[Step]) -> String {
        match self.branch("", steps) {
            words if words.is_empty() => words,
            words if words.contains(';') => format!("{lead}({words})"),
            words => format!("{lead}{words}"),
        }
    }

    /// Two branches, of which the first is closed only if there is a second.
    fn fork(&self, first: (&str, &[Step]), second: String) -> String {
        match second.is_empty() {
            true => self.branch(first.0, first.1),
            false => listed([self.closed_branch(first.0, first.1), second], "; "),
        }
    }

    /// Such as `2d6 fire damage`.
    pub(super) fn damage(&self, formula: &Formula) -> String {
        let is_open = self.context.locals.choice.is_none() && formula.text().contains("[choice]");
        match self.formula(formula) {
            words if words.ends_with("damage") => words,
            words if is_open => format!("{words} damage of that type"),
            words => format!("{words} damage"),
        }
    }

    pub(super) fn step(&self, step: &Step) -> String {
        match step {
            Step::Damage { formula, is_halved } => {
                format!("{}{}", if *is_halved { "half of " } else { "" }, self.damage(formula))
            }
            Step::Attack(attack) => self.attack(attack),
            Step::Strike(strike) => self.strike(strike),
            Step::Explode(most) => format!(
                "a die that shows its highest face adds another, up to {} more",
                self.formula(most)
            ),
            Step::Save(save) => self.saving(save),
            Step::Contest { own, other, won } => format!(
                "{} {} against {} {}{}",
                self.own.whose(),
                if own.is_empty() { "spellcasting ability".into() } else { checks(own) },
                self.target.whose(),
                checks(other),
                self.branch("; on a win, ", won)
            ),
            Step::If { test, then, otherwise } => self.choice(test, then, otherwise),
            Step::Roll { formula, steps } => self.rolled(formula, steps),
            Step::Pool { formula, steps } => format!(
                "creatures with {} HP in all, the weakest first{}",
                self.formula(formula),
                self.branch(": ", steps)
            ),
            Step::Spare => "it leaves at least 1 HP".into(),
            Step::Answer(answer) => self.answer(answer),
            Step::After(consequence) => self.consequence(consequence),
        }
    }

    /// A roll whose steps go by its number. Without dice, that number is put in.
    fn rolled(&self, formula: &Formula, steps: &[Step]) -> String {
        let mut inner = Describer { amount: Some(formula), has_count: false, ..*self };
        inner.context.locals.amount = self.formula(formula).parse().unwrap_or(0);
        match inner.branch("", steps) {
            words if !formula.has_dice() || words.is_empty() => words,
            words => format!("roll {}: {words}", self.formula(formula)),
        }
    }

    fn strike(&self, strike: &Strike) -> String {
        let kind = listed(
            strike.tags.iter().map(|tag| tag.name().to_owned()).chain(["weapon".into()]),
            " ",
        );
        let how = match (strike.uses_spell_modifier, strike.lacks_modifier) {
            (true, _) => " with the spellcasting modifier",
            (_, true) => " without the modifier to its damage",
            _ => "",
        };
        let deals = strike.deals.map(|typed| format!(" for {} damage", self.damage_type(typed)));
        let plus = self.branch(", plus ", &strike.hit);
        format!("one {kind} attack{how}{}{plus}", deals.unwrap_or_default())
    }

    pub(super) fn damage_type(&self, typed: Typed) -> String {
        typed
            .given(self.context.locals.choice)
            .map_or("the chosen type of".into(), |it| it.to_string())
    }

    /// Such as `(with advantage if it is undead)`.
    fn edge(&self, edge: &Option<Edge>) -> String {
        let words = edge.iter().map(|Edge { is_advantage, test }| {
            let edge = if *is_advantage { "with advantage" } else { "with disadvantage" };
            self.provided(edge.into(), test)
        });
        words.filter(|words| !words.is_empty()).map(|words| format!("({words})")).collect()
    }

    fn attack(&self, attack: &Attack) -> String {
        let bonus = match &attack.bonus {
            Some(bonus) => format!("+{} to hit", self.formula(bonus)).replace("+-", "-"),
            None if self.is_general => "spell attack".into(),
            None => format!("{:+} to hit", self.spell_attack(attack)),
        };
        let range = if attack.tags.has(Trait::Ranged) { "at range" } else { "in melee" };
        let miss = self.branch("on a miss, ", &attack.miss);
        let head = listed([bonus, range.into(), self.edge(&attack.edge)], " ");
        listed([head, self.fork(("", &attack.hit), miss)], ", ")
    }

    /// With the flat bonuses of features and items.
    fn spell_attack(&self, attack: &Attack) -> i32 {
        let mut about = self.context;
        about.facts.tags |= attack.tags;
        i32::from(about.locals.spell_attack) + self.combat.passive_attack_bonus(&about)
    }

    fn choice(&self, test: &Requirement, then: &[Step], otherwise: &[Step]) -> String {
        let Some(test) = self.still_open(test) else { return self.branch("", otherwise) };
        let is_chosen = test.tests().all(|test| matches!(test, Test::Chosen(_)));
        let is_row = self.amount.is_some_and(Formula::has_dice)
            && test.tests().all(
                |it| matches!(it, Test::Compared(it) if it.variables().eq([Variable::Amount])),
            );
        let row = is_row
            .then(|| Some(self.requirement(&test).strip_prefix("the roll is ")?.to_owned()))
            .flatten();
        let is_chosen = is_chosen || row.is_some();
        let lead = match (test.is_empty(), self.branch("", then).is_empty()) {
            (true, _) => return self.branch("", then),
            (_, true) => {
                return self.branch(&format!("unless {}, ", self.requirement(&test)), otherwise);
            }
            _ if let Some(row) = row => format!("on {row}, "),
            _ if is_chosen => format!("{}, ", self.provided(String::new(), &test)),
            _ => format!("if {}, ", self.requirement(&test)),
        };
        let is_chain = matches!(otherwise, [Step::If { .. }]);
        let is_next_alike = is_row
            || matches!(otherwise, [Step::If { test, .. }] if test.tests().any(|it| matches!(it, Test::Chosen(_))));
        let is_named = |choice: &&Name| {
            test.tests().any(|it| matches!(it, Test::Chosen(own) if own == *choice))
        };
        let left = Vec::from_iter(self.choices.iter().filter(|it| !is_named(it)).copied());
        let other = match (is_chain, is_chosen) {
            (true, true) if is_next_alike => String::new(),
            (true, true) => "otherwise, ".into(),
            (true, false) => "else ".into(),
            (false, true) if left.len() < self.choices.len() && !left.is_empty() => {
                format!("as {}, ", either(&Vec::from_iter(left.iter().copied().map(spaced))))
            }
            _ => "otherwise ".into(),
        };
        self.fork((&lead, then), Describer { choices: &left, ..*self }.branch(&other, otherwise))
    }

    fn saving(&self, save: &Save) -> String {
        let dc = if save.is_bare || self.is_general && save.dc.is_none() {
            String::new()
        } else {
            format!("DC {}", self.dc(save))
        };
        let names = Vec::from_iter(save.checks.iter().map(|check| match check {
            Check::Save(ability) | Check::Ability(ability) => ability.abbreviation().to_owned(),
            check => check.to_string(),
        }));
        let roll = match save.checks.first() {
            None if save.is_of_casting => "spellcasting ability check".into(),
            None if self.choices.iter().any(|it| matches!(it.tag(), Some(Tag::Skill(_)))) => {
                "check of the chosen skill".into()
            }
            None => "save of the chosen ability".into(),
            Some(Check::Save(_)) => format!("{} save", either(&names)),
            Some(_) => format!("{} check", either(&names)),
        };
        let head = listed([dc, roll, self.edge(&save.edge)], " ");
        let half = if save.half { "half damage" } else { "" };
        let success = listed([half.into(), self.branch("", &save.success)], " and ");
        match (success.is_empty(), self.branch("", &save.failure).is_empty()) {
            (true, true) => head,
            (false, true) => format!("{head}, and on a success {success}"),
            (true, false) => format!("{head} {}", self.branch("or ", &save.failure)),
            _ => format!(
                "{head} {}",
                self.fork(("or ", &save.failure), format!("on a success, {success}"))
            ),
        }
    }

    /// Such as `DC 15 dex`.
    pub(crate) fn save(&self, save: &Save) -> String {
        listed([format!("DC {}", self.dc(save)), checks(&save.checks)], " ")
    }

    pub(super) fn dc(&self, save: &Save) -> String {
        match save.dc.as_ref().map(|dc| self.formula(dc)) {
            Some(sum) if sum.contains(' ') => format!("({sum})"),
            dc => dc.unwrap_or_else(|| self.combat.usual_dc(&self.context).to_string()),
        }
    }
}

fn checks(checks: &[Check]) -> String {
    let name = |check: &Check| {
        if let Check::Save(ability) = check { ability.formula_name() } else { check.to_string() }
    };
    Vec::from_iter(checks.iter().map(name)).join(" or ")
}
