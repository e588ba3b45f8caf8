//! Effects as a file keeps them, for a character and for a monster alike. Others are named there,
//! while in a combat they are numbered.

use crate::character::{List, Named, Refusal, input};
use crate::combat::{self, ActiveEffect, Combat, Id, Locals, Profile};
use crate::rules::{self, Condition, Duration, Ending, Name, Set};

/// One that the user wrote, one of the book's that is switched on, or one that something caused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct KeptEffect {
    /// A second of one name ends in ` #2`.
    pub name: String,
    /// With neither this nor a cause, it is what a feature or the book has under this name.
    pub own: Option<rules::Effect>,
    pub cause: Option<KeptCause>,
    pub on: bool,
    pub timer: Option<KeptTimer>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct KeptCause {
    pub does: &'static rules::Effect,
    pub source: Option<String>,
    pub marks: Option<String>,
    pub needs_concentration: bool,
    /// The conditions that took hold.
    pub conditions: Set<Condition>,
    pub locals: Locals,
}

/// So many more starts, or ends, of someone's turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct KeptTimer {
    pub left: i32,
    /// Unless it is the bearer's.
    pub whose: Option<String>,
    pub at_end: bool,
}

/// The spell that someone concentrates on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct KeptConcentration {
    pub spell: String,
    pub timer: Option<KeptTimer>,
}

/// Finds the combatant that a file names.
pub(crate) type Find<'f> = &'f dyn Fn(&str) -> Option<Id>;

impl KeptEffect {
    /// It starts on.
    pub(crate) fn new(name: &str, own: Option<rules::Effect>) -> Result<Self, Refusal> {
        let timer = own.as_ref().and_then(|own| match own.endings.duration? {
            Duration::Rounds(left) => Some(KeptTimer { left, whose: None, at_end: false }),
            Duration::Turn { at_end, .. } => Some(KeptTimer { left: 1, whose: None, at_end }),
            _ => None,
        });
        Ok(Self { name: input::label(name)?, own, cause: None, on: true, timer })
    }

    /// Without the number that tells it from another of its name.
    pub(crate) fn title(&self) -> &str {
        self.name
            .rsplit_once(" #")
            .filter(|_| self.own.is_none())
            .map_or(&self.name, |(title, _)| title)
    }

    /// The names of the others that it has to do with.
    pub(crate) fn others_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let of_cause =
            self.cause.iter_mut().flat_map(|cause| cause.source.iter_mut().chain(&mut cause.marks));
        of_cause.chain(self.timer.iter_mut().flat_map(|timer| &mut timer.whose))
    }

    pub(crate) fn others(&self) -> impl Iterator<Item = &String> {
        let of_cause = self.cause.iter().flat_map(|cause| cause.source.iter().chain(&cause.marks));
        of_cause.chain(self.timer.iter().flat_map(|timer| &timer.whose))
    }

    fn active(&self, profile: &Profile, bearer: Id, find: Find) -> ActiveEffect {
        let name = Name::of(self.title());
        let active = match (&self.cause, &self.own) {
            (
                Some(KeptCause { does, source, marks, needs_concentration, conditions, locals }),
                _,
            ) => ActiveEffect {
                source: source.as_deref().and_then(find),
                marked: marks.as_deref().and_then(find),
                needs_concentration: *needs_concentration,
                conditions: *conditions,
                locals: *locals,
                ..ActiveEffect::new(name, does)
            },
            (None, Some(own)) => ActiveEffect {
                needs_concentration: own.endings.events.has(Ending::ConcentrationEnds),
                locals: profile.casting,
                ..ActiveEffect::new(name, own.kept())
            },
            (None, None) => profile
                .book_switch(name)
                .map_or(ActiveEffect::new(name, rules::Effect::none()), |option| option.active()),
        };
        ActiveEffect {
            timer: self.timer.as_ref().map(|timer| timer.running(bearer, find)),
            ..active
        }
    }
}

impl Named for KeptEffect {
    const KIND: &'static str = "effect";

    fn name(&self) -> &str {
        &self.name
    }

    fn renamed(&self, name: &str) -> Result<Self, Refusal> {
        self.own.as_ref().ok_or_else(|| Refusal::NotOwn(self.name.clone()))?;
        Ok(Self { name: input::label(name)?, ..self.clone() })
    }
}

impl KeptTimer {
    pub(crate) fn running(&self, bearer: Id, find: Find) -> combat::Timer {
        combat::Timer {
            whose: self.whose.as_deref().and_then(find).unwrap_or(bearer),
            at_end: self.at_end,
            left: self.left,
        }
    }

    /// One that goes by someone who has no more turns goes by its bearer's from now on.
    fn of(timer: combat::Timer, combat: &Combat, bearer: Id) -> Self {
        let whose =
            Some(timer.whose).filter(|whose| *whose != bearer && combat.order().contains(whose));
        Self {
            left: timer.left,
            whose: whose.map(|whose| name_of(combat, whose)),
            at_end: timer.at_end,
        }
    }
}

fn name_of(combat: &Combat, who: Id) -> String {
    combat.own_profile(who).name.to_string()
}

/// Lets the effects that the user wrote be switched, ahead of any others of their names.
pub(crate) fn add_own_switches(effects: &[KeptEffect], profile: &mut Profile) {
    for (name, own) in effects
        .iter()
        .filter_map(|effect| Some((Name::of(&effect.name), effect.own.as_ref()?.kept())))
    {
        let switch = rules::Switch::plain(name.text(), own);
        profile.switches.insert(
            0,
            combat::SwitchOption {
                name,
                switch,
                locals: profile.casting,
                cost: combat::Cost::Free,
                is_for_allies: false,
            },
        );
    }
}

/// Puts on `who` what its file says is on it.
pub(crate) fn restore_effects(
    effects: &[KeptEffect],
    held: Option<&KeptConcentration>,
    combat: &mut Combat,
    who: Id,
    find: Find,
) {
    let spell = held.map(|held| Name::lower(&held.spell));
    for effect in effects.iter().filter(|effect| effect.on) {
        let mut active = effect.active(combat.own_profile(who), who, find);
        // A spell that is only switched on is its caster's own while that concentrates on it.
        active.needs_concentration |= effect.cause.is_none() && Some(active.name) == spell;
        if active.effect.is_shape() {
            combat.prepare_form(who, &active);
        }
        combat.restore_effect(who, active);
    }
    if let Some((held, spell)) = held.zip(spell) {
        let timer = held.timer.as_ref().map(|timer| timer.running(who, find));
        combat.restore_concentration(who, combat::Concentration { spell, timer });
    }
    combat.refresh(who);
}

/// Brings the list up to date with what is on `who`, and returns what it concentrates on. The
/// user's own effects stay listed while they are off.
pub(crate) fn keep_effects(
    effects: &mut List<KeptEffect>,
    combat: &Combat,
    who: Id,
) -> Option<KeptConcentration> {
    let (profile, mut kept) = (combat.own_profile(who), List::default());
    for own in effects.iter().filter(|effect| effect.own.is_some()) {
        kept.put(KeptEffect { on: false, timer: None, ..own.clone() });
    }
    for active in &combat[who].effects {
        let timer = active.timer.map(|timer| KeptTimer::of(timer, combat, who));
        let is_it = |effect: &KeptEffect| {
            let restored = effect.active(profile, who, &|_| None);
            let is_held = combat[who].concentration.is_some_and(|held| held.spell == active.name);
            *active
                == ActiveEffect {
                    timer: active.timer,
                    needs_concentration: restored.needs_concentration || is_held,
                    ..restored
                }
        };
        if let Some(own) = kept.named(active.name.text()).filter(|own| !own.on && is_it(own)) {
            kept.put(KeptEffect { on: true, timer, ..own.clone() });
            continue;
        }
        let names = [active.name.to_string()]
            .into_iter()
            .chain((2..).map(|number| format!("{} #{number}", active.name)));
        let name = names.into_iter().find(|name| kept.named(name).is_none()).unwrap_or_default();
        let mut effect = KeptEffect { name, own: None, cause: None, on: true, timer };
        if !is_it(&effect) {
            let ActiveEffect { effect: does, needs_concentration, conditions, locals, .. } =
                *active;
            let [source, marks] = [active.source, active.marked]
                .map(|other| other.map(|other| name_of(combat, other)));
            effect.cause =
                Some(KeptCause { does, source, marks, needs_concentration, conditions, locals });
        }
        kept.put(effect);
    }
    *effects = kept;
    let held = combat[who].concentration?;
    let spell = profile
        .book
        .spells()
        .get(held.spell.text())
        .map_or(held.spell.to_string(), |spell| spell.name.clone());
    Some(KeptConcentration {
        spell,
        timer: held.timer.map(|timer| KeptTimer::of(timer, combat, who)),
    })
}
