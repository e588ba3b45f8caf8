//! The time that an act takes, and what the books let one turn hold.

use super::Play;
use crate::combat::{
    Act, Combat, Cost, Event, Host, Id, Irregularity, Kind, Payment, Profile, Usable,
};
use crate::rules::{Name, Quality, RulesYear, ShapeRule, Time, Trait, name};

/// Something that has been done in this turn, and that bears on the rest of it.
#[derive(Clone, Copy)]
enum Done {
    Attack,
    /// In 2024, a second one may not follow.
    SpellWithSlot,
    /// In 2024, no extra action may be another.
    MagicAction,
    /// In 2014, only cantrips of one action go with it.
    BonusActionSpell,
    /// Any spell but such a cantrip.
    MoreThanCantrip,
}

impl Done {
    /// It is kept among what counts once a turn.
    fn name(self) -> Name {
        match self {
            Self::Attack => name!("the attack action"),
            Self::SpellWithSlot => name!("a spell with a slot"),
            Self::MagicAction => name!("a magic action"),
            Self::BonusActionSpell => name!("a bonus action spell"),
            Self::MoreThanCantrip => name!("more than a cantrip"),
        }
    }
}

impl Combat {
    fn has_done(&self, who: Id, done: Done) -> bool {
        self.used_once.contains(&(who, done.name()))
    }

    /// What it would count as, each with what rules that out.
    #[inline]
    fn counts_as(&self, who: Id, usable: &Usable) -> &'static [(Done, Done)] {
        use Done::{BonusActionSpell, MagicAction, MoreThanCantrip, SpellWithSlot};
        // A spell that an effect has held was cast earlier.
        if !usable.locals.is_magical()
            || usable.granted_by.is_some()
            || usable.time == Time::Longer
            || self.whose_turn() != Some(who)
        {
            return &[];
        }
        let takes_slot = matches!(usable.cost, Cost::Slot { .. }) && usable.kind == Kind::Spell;
        match (self.profile(who).book.edition, usable.time) {
            (RulesYear::Of2014, _) if usable.kind != Kind::Spell => &[],
            (RulesYear::Of2014, Time::Action) if usable.tags.has(Trait::Cantrip) => &[],
            (RulesYear::Of2014, Time::Bonus) => {
                &[(BonusActionSpell, MoreThanCantrip), (MoreThanCantrip, BonusActionSpell)]
            }
            (RulesYear::Of2014, _) => &[(MoreThanCantrip, BonusActionSpell)],
            // Once the bonus action is gone, an action may be a spell that it has quickened.
            (_, Time::Action) if !self[who].taken.has(Time::Bonus) => match takes_slot {
                true => &[(SpellWithSlot, SpellWithSlot), (MagicAction, MagicAction)],
                false => &[(MagicAction, MagicAction)],
            },
            _ if takes_slot => &[(SpellWithSlot, SpellWithSlot)],
            _ => &[],
        }
    }

    /// Why it does not go with what `who` has done so far in this turn, if so.
    #[inline]
    pub(crate) fn clash_in_turn(&self, who: Id, usable: &Usable) -> Option<Irregularity> {
        let clash = self.counts_as(who, usable).iter().find(|(_, bar)| self.has_done(who, *bar));
        match clash {
            Some((Done::SpellWithSlot, _)) => Some(Irregularity::SecondSlot),
            Some((Done::MagicAction, _)) => Some(Irregularity::Twice(name!("the Magic action"))),
            Some(_) => Some(Irregularity::BesideBonusSpell),
            None => (usable.activity.follows_attack
                && self.whose_turn() == Some(who)
                && !self.has_done(who, Done::Attack))
            .then_some(Irregularity::BeforeAttack(usable.name)),
        }
    }

    /// What an effect or a shape does to keep `who` from it, whatever its time.
    fn bar_to_use(&self, who: Id, usable: &Usable) -> Option<Quality> {
        let shape = self.profile(who);
        let knows = |profile: &Profile| profile.usables.iter().any(|own| own.name == usable.name);
        let is_lost = usable.kind == Kind::Spell
            && usable.granted_by.is_none()
            && shape.form_of.is_some()
            && !knows(shape)
            && !self[who]
                .effects
                .iter()
                .any(|it| it.effect.shape_rules.has(ShapeRule::KeepsSpells))
            && (knows(self.own_profile(who))
                || shape.usables.iter().all(|own| own.kind != Kind::Spell));
        self[who]
            .bar_to_magic(usable)
            .or(is_lost.then_some(Quality::NoSpells))
            .or(self.is_locked(who, usable.name).then_some(Quality::NoFeatures))
    }

    #[inline]
    fn irregularity(&self, who: Id, usable: &Usable) -> Option<Irregularity> {
        let (one, turn) = (&self[who], self.whose_turn());
        // What an effect grants may be all that it leaves its bearer, as an escape is.
        let is_granted = usable.kind == Kind::Granted;
        let is_kept = || one.effects.iter().any(|it| it.effect.keeps.contains(&usable.name));
        let bar = one.bar_to(usable.time).filter(|bar| {
            !is_granted && !is_kept() && (turn.is_some() || *bar != Quality::ActionOrBonus)
        });
        match usable.time {
            Time::Free if turn.is_some() && self.used_once.contains(&(who, usable.name)) => {
                Some(Irregularity::Twice(usable.name))
            }
            _ if one.is_incapacitated() && (!is_granted || usable.activity.attacks()) => {
                Some(Irregularity::Incapacitated)
            }
            _ if let Some(bar) = self.bar_to_use(who, usable).or(bar) => {
                Some(Irregularity::Barred(bar))
            }
            Time::Reaction => (turn.is_some() && one.has_used_up(Time::Reaction))
                .then_some(Irregularity::SecondReaction),
            Time::Bonus if turn == Some(who) && one.has_used_up(Time::Bonus) => {
                Some(Irregularity::SecondBonusAction)
            }
            _ => (turn.is_some_and(|turn| turn != who) && self.order.contains(&who))
                .then_some(Irregularity::OutOfTurn),
        }
        .or_else(|| self.clash_in_turn(who, usable))
    }

    fn note_done(&mut self, who: Id, done: Done) {
        if !self.has_done(who, done) {
            self.used_once.push((who, done.name()));
        }
    }
}

impl<H: Host> Play<'_, H> {
    /// Uses up its action or the like. What the book would not allow is told, and done all the same.
    #[inline]
    pub(super) fn take_time(&mut self, act: &Act) {
        let (who, usable) = (act.actor, &act.usable);
        // An attack that is typed as a formula takes no time, but others may follow it.
        if self.combat.profile(who).minds_attacks
            && (matches!(usable.kind, Kind::AttackAction | Kind::Weapon)
                || usable.activity.tags.has(Trait::Attack))
            && act.payment != Payment::Nothing
            && self.combat.whose_turn() == Some(who)
        {
            self.combat.note_done(who, Done::Attack);
        }
        // Of what takes no time, only an extra attack is tied to its user's turn.
        let is_extra = || {
            usable.activity.is_once_a_turn
                && usable.activity.moments.is_empty()
                && usable.activity.attacks()
        };
        if act.payment != Payment::Full {
            return;
        }
        if self.combat.is_legendary(who, usable) {
            let why = match self.combat.whose_turn() {
                _ if self.combat[who].is_incapacitated() => Irregularity::Incapacitated,
                Some(turn) if turn == who => Irregularity::LegendaryInOwnTurn,
                _ => return,
            };
            return self.tell(Event::Irregular { actor: who, why });
        }
        if usable.time == Time::Free && !is_extra() {
            return;
        }
        let irregular = self.combat.irregularity(who, usable);
        for (done, _) in self.combat.counts_as(who, usable) {
            self.combat.note_done(who, *done);
        }
        let first_use = usable.first_use().filter(|_| !act.targets.is_empty());
        for time in
            [Some(usable.time), first_use].into_iter().flatten().filter(|it| *it != Time::Free)
        {
            self.combat[who].taken.insert(time);
        }
        irregular.into_iter().for_each(|why| self.tell(Event::Irregular { actor: who, why }));
    }
}
