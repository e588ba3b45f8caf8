//! Says whether a requirement holds, of a creature or of a roll.

use super::{Combat, Context, Id, Nature, Profile};
use crate::rules::{
    Activity, Ending, Entry, Moment, Name, Requirement, Size, Spell, State, Subject, Test,
    TestGroup, Time, name,
};

impl Combat {
    #[inline]
    pub(crate) fn holds(&self, requirement: &Requirement, context: &Context) -> bool {
        requirement.0.iter().all(|group| self.group_holds(group, context))
    }

    #[inline]
    pub(super) fn group_holds(&self, group: &TestGroup, context: &Context) -> bool {
        if !self.holds(&group.premise, context) {
            return true;
        }
        match group.subject {
            Subject::Form => {
                self.form_in(context).is_none_or(|form| group.holds(|test| form.passes(test)))
            }
            subject => group.holds(|test| self.passes(test, context.subject(subject), context)),
        }
    }

    /// Whether the activity answers this moment, as `context` describes it.
    #[inline]
    pub(super) fn is_cued(&self, activity: &Activity, moment: Moment, context: &Context) -> bool {
        activity.cues.iter().any(|cue| cue.moments.has(moment) && self.holds(&cue.test, context))
    }

    /// The shape that is named, or else the one that the actor is in.
    fn form_in(&self, context: &Context) -> Option<&Profile> {
        let (who, present) = (context.target.unwrap_or(context.actor), self.profile(context.actor));
        let named = context.locals.choice.and_then(|name| self.form(who, name));
        named.map(|form| &self.profiles[form]).or(present.form_of.map(|_| present))
    }

    pub(super) fn spell_called(
        &self,
        name: Option<Name>,
        context: &Context,
    ) -> Option<&'static Entry<Spell>> {
        self.profile(context.actor).book.spells().get(name?.text())
    }

    /// Whether the spell that is named, or else that of the roll, is one of a class of the actor's.
    fn is_on_list(&self, class: Option<Name>, context: &Context) -> bool {
        let named = [context.locals.choice, context.facts.action, context.facts.spell];
        let Some(spell) = named.into_iter().find_map(|name| self.spell_called(name, context))
        else {
            return false;
        };
        let profile = self.own_profile(context.actor);
        let has_it = |class: Name| {
            spell.classes.iter().any(|listed| class.is(listed))
                || profile
                    .adopted_spells
                    .iter()
                    .any(|(own, it)| *own == class && it.is(&spell.name))
        };
        class.map_or_else(|| profile.class_levels.iter().any(|(own, _)| has_it(*own)), has_it)
    }

    /// The answer to a test about the spell that the player has named, if it is one of those.
    fn of_choice(&self, state: State, context: &Context) -> Option<bool> {
        let spell = || self.spell_called(context.locals.choice, context);
        let time = || spell().and_then(|spell| spell.time).unwrap_or(Time::Action);
        let activity = || Some(spell()?.activity(self.profile(context.actor).book));
        Some(match state {
            State::QuickChoice => time() == Time::Action,
            State::ReactionChoice => time() == Time::Reaction,
            State::DismissibleChoice => activity().is_some_and(|it| it.is_dismissible),
            State::CreatureChoice => activity().is_none_or(|it| it.area.is_none() || !it.harms),
            State::KnownChoice => self.own_profile(context.actor).usables.iter().any(|own| {
                Some(own.name) == context.locals.choice && own.spell.is_some() && own.item.is_none()
            }),
            _ => return None,
        })
    }

    fn passes(&self, test: &Test, subject: Option<Id>, context: &Context) -> bool {
        let who = match (test, subject.filter(|who| self.profile(*who).nature != Nature::Dummy)) {
            (Test::Fact(tag), _) => return context.facts.tags.has(*tag),
            (Test::Chosen(choice), _) => return context.locals.choice == Some(*choice),
            (Test::Compared(formula), _) => return self.constant(formula, context) != 0,
            (Test::Named(name), _)
                if context.facts.is_named(*name) || context.added.contains(&Some(*name)) =>
            {
                return true;
            }
            (Test::State(State::ThisWeapon), _) => {
                return context.locals.weapon.is_some_and(|weapon| context.facts.is_named(weapon));
            }
            (Test::WeaponOf(name), _) => {
                let bond = self[context.actor].effects.iter().find(|one| one.name == *name);
                let weapon = bond.and_then(|bond| bond.locals.weapon);
                return weapon.is_none_or(|weapon| context.facts.is_named(weapon));
            }
            (Test::State(State::Cast), _) => return context.facts.spell.is_some(),
            (Test::By(name), _) => return context.facts.is_named(*name),
            (Test::State(State::ByChoice), _) => {
                return context.locals.choice.is_some_and(|spell| context.facts.is_named(spell));
            }
            (Test::State(state), _) if let Some(verdict) = self.of_choice(*state, context) => {
                return verdict;
            }
            (Test::OnList(class), _) => return self.is_on_list(*class, context),
            (Test::State(State::ThisItem), _) => {
                return context.facts.item.is_some() && context.facts.item == context.name;
            }
            (Test::State(State::StandIn), who) => return who.is_none(),
            // A mark that names no one is for whoever a bare armour class stands for.
            (Test::State(State::Marked), who) => return context.marked == who,
            (Test::Size(least, most), None) => {
                return (*least..=*most).contains(&Size::Medium);
            }
            (_, None) => return false,
            (_, Some(who)) => who,
        };
        let (one, profile) = (&self[who], self.profile(who));
        let ends_by = |ending| one.effects.iter().any(|it| it.effect.endings.events.has(ending));
        let has_from_other = |name| {
            let other = if who == context.actor {
                context.subject(Subject::Other)
            } else {
                Some(context.actor)
            };
            other.is_some() && one.effects.iter().any(|it| it.brings(name) && it.source == other)
        };
        match test {
            Test::Type(kind)
                if context.locals.is_magical()
                    && let Some(mask) = one.mask() =>
            {
                mask == *kind
            }
            Test::Type(kind) => profile.creature_type == Some(*kind),
            Test::Size(least, most) => (*least as u8..=*most as u8).contains(&one.derived.size),
            Test::Condition(condition) => one.has(*condition),
            Test::ImmuneTo(condition) => self.lasting_immunities(who).has(*condition),
            Test::ImmuneToDamage(kind) => self.is_always_immune(who, *kind),
            Test::State(State::Source) => who == context.source,
            Test::Named(name) | Test::Has(name) => {
                one.has_effect(*name) || profile.present.contains(name)
            }
            Test::State(State::Hurt) => self.present_hp(who) < self.present_max_hp(who),
            Test::State(State::Bloodied) => 2 * self.present_hp(who) <= self.present_max_hp(who),
            Test::State(State::Down) => one.health.hp == 0,
            Test::State(State::Dead) => self.is_dead(who),
            Test::State(State::OwnTurn) => {
                self.whose_turn().is_none_or(|turn| turn == who) || !self.order.contains(&who)
            }
            Test::State(State::Ally) => one.side == self[context.source].side,
            Test::State(State::Still) => one.derived.is_still,
            Test::State(State::Concentrating) => one.is_concentrating(),
            Test::Holding(spell) => {
                one.concentration.is_some_and(|held| spell.is(held.spell.text()))
            }
            Test::State(State::Legendary) => {
                profile.counter(name!(Profile::LEGENDARY_ACTIONS)).is_some()
            }
            Test::State(State::Held) => has_from_other(name!("grappled")),
            Test::Caused(name) => has_from_other(*name),
            Test::State(State::Wakeable) => ends_by(Ending::Woken),
            Test::State(State::Rescuable) => ends_by(Ending::Freed),
            Test::State(State::YetToAct) => {
                let over = self.turn.position.map_or(0, |position| position + 1);
                self.turn.round <= 1 && self.order.iter().skip(over).any(|later| *later == who)
            }
            Test::State(State::MagicWeapon) => self
                .weapon_meant(who, context)
                .is_some_and(|weapon| profile.magic_weapons.contains(&weapon)),
            // What a stat block attacks with is a part of its body, unless it is a weapon of the book.
            Test::State(State::MetalWeapon) => {
                self.weapon_meant(who, context).is_some_and(|name| {
                    let weapon = profile.book.weapons().get(name.text());
                    weapon.map_or(profile.nature != Nature::Monster, |weapon| !weapon.no_metal)
                })
            }
            Test::State(State::MagicArmour) => profile.wears_magic_armour,
            Test::State(State::MagicShield) => profile.holds_magic_shield,
            // Those about the roll have been answered.
            _ => false,
        }
    }
}

impl Profile {
    /// A shape is tested by its type, size, kind and actions alone.
    fn passes(&self, test: &Test) -> bool {
        let beast = || self.book.monsters().get(self.name.text());
        match test {
            Test::Type(kind) => beast().and_then(|it| it.creature_type()) == Some(*kind),
            Test::Size(least, most) => (*least..=*most).contains(&self.size),
            Test::Named(name) | Test::Has(name) => {
                self.present.contains(name)
                    || beast().is_some_and(|it| it.actions.iter().any(|own| name.is(&own.name)))
            }
            _ => false,
        }
    }
}
