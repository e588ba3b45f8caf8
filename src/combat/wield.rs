//! The numbers of an attack with a weapon, as effects change its ability, its die and its type.

use super::{Amount, Combat, Context, D20Test, Id, Purpose, Term, Terms, Wielding};
use crate::rules::{Ability, Change, DamageType, Number, Set, Strike, Tags, TargetKind, Trait};

impl Combat {
    /// The roll to hit and the damage of the weapon in hand, which `context` then knows about.
    pub(super) fn wield(&self, strike: &Strike, context: &mut Context) -> Option<(D20Test, Terms)> {
        let profile = self.profile(context.actor);
        let suits = |place: &u16| {
            profile.weapons.get(usize::from(*place)).is_some_and(|it| it.tags.has(strike.tags))
        };
        let mut places = context
            .weapon
            .into_iter()
            .chain(profile.best_weapon)
            .chain(0..profile.weapons.len() as u16);
        let place = places.find(suits)?;
        let weapon = profile.weapons.get(usize::from(place))?;
        context.weapon = Some(place);
        context.facts.weapon = Some(weapon.name);
        context.facts.tags = context.facts.tags.without(Trait::Spell) | weapon.tags | Trait::Attack;
        let mut test = D20Test {
            critical_from: weapon.critical_from,
            ..D20Test::new(Purpose::ToHit, context.target?, 0)
        };
        let mut own = Terms::new();
        match &weapon.wielding {
            Wielding::Own { die, changes, bonus, damage, modifier } => {
                test.die.clone_from(die);
                test.changes.extend(changes.iter().map(|change| (Some(weapon.name), *change)));
                test.bonus = Number::held(bonus.iter().filter_map(Term::flat).sum());
                test.extras.extend(bonus.iter().filter(|term| term.flat().is_none()).cloned());
                own.extend(damage.iter().cloned());
                let ability = Ability::ALL.into_iter().find(|ability| weapon.tags.has(*ability));
                let shift = ability.map_or(0, |ability| self.shift(context.actor, ability));
                test.bonus += shift;
                own.extend((shift != 0).then(|| Term::of(Amount::Flat(shift.into()))));
                let sides = damage.iter().find_map(|term| {
                    if let Amount::Dice { sides, .. } = term.amount { Some(sides) } else { None }
                });
                (context.weapon_die, context.weapon_modifier) =
                    (sides.unwrap_or(0) as i16, *modifier as i16);
            }
            Wielding::Book { abilities, proficiency, dice, sides, damage_type } => {
                let (ability, best) = self.attack_ability(*abilities, context);
                context.facts.tags |= ability;
                let modifier =
                    if strike.uses_spell_modifier { context.locals.spell_mod.into() } else { best };
                let is_partial = strike.lacks_modifier || weapon.tags.has(Trait::Offhand);
                let added = if is_partial { modifier.min(0) } else { modifier };
                let (count, sides) = self.weapon_dice((*dice, *sides), context);
                test.bonus = modifier + proficiency;
                // In the off hand, only the part of the modifier that the damage lacks.
                context.weapon_modifier =
                    (if weapon.tags.has(Trait::Offhand) { modifier - added } else { modifier })
                        as i16;
                context.weapon_die = if sides > 1 { sides as i16 } else { 0 };
                let damage_type = self.other_damage_type(strike, context).or(*damage_type);
                let term = |amount| Term {
                    kind: damage_type,
                    is_labelled: damage_type.is_some(),
                    ..Term::of(amount)
                };
                match sides {
                    0 => {}
                    1 => own.push(term(Amount::Flat((count + added).max(0).into()))),
                    _ => {
                        own.push(term(Amount::Dice { count, sides }));
                        own.extend((added != 0).then(|| term(Amount::Flat(added.into()))));
                    }
                }
            }
        }
        Some((test, own))
    }

    /// The ability behind the bonus of a stat block's attack.
    #[inline]
    pub(super) fn ability_behind(&self, who: Id, bonus: i32, tags: Tags) -> Ability {
        let profile = self.profile(who);
        let gives = |ability| profile.modifier(ability) + profile.proficiency == bonus;
        let mut likely = [
            Ability::Strength,
            Ability::Dexterity,
            Ability::Charisma,
            Ability::Wisdom,
            Ability::Intelligence,
        ];
        if tags.has(Trait::Ranged) {
            likely.swap(0, 1);
        }
        likely.into_iter().find(|ability| gives(*ability)).unwrap_or(Ability::Strength)
    }

    /// The best ability that the weapon and the effects allow, and the modifier to attack with.
    #[inline]
    fn attack_ability(&self, mut abilities: Set<Ability>, context: &Context) -> (Ability, i32) {
        let mut of_spell = i32::MIN;
        self.each_modifier(TargetKind::Attacks, context, |modifier| match modifier.clause.change {
            Change::Use(ability) => abilities.insert(ability),
            Change::UseSpellModifier => of_spell = modifier.context.locals.spell_mod.into(),
            _ => {}
        });
        let modifier = |ability| self.modifier(context.actor, ability);
        let best = abilities.iter().min_by_key(|it| -modifier(*it)).unwrap_or(Ability::Strength);
        (best, modifier(best).max(of_spell))
    }

    /// The type that the strike or an effect gives to the weapon, which `context` then knows.
    #[inline]
    fn other_damage_type(&self, strike: &Strike, context: &mut Context) -> Option<DamageType> {
        let mut other = None;
        self.each_modifier(TargetKind::Damage, context, |modifier| {
            if let Change::Deals(typed) = modifier.clause.change {
                other = typed.given(modifier.context.locals.choice).or(other);
            }
        });
        let kind = strike.deals.and_then(|typed| typed.given(context.locals.choice)).or(other)?;
        context.facts.tags = context.facts.tags.without_damage() | kind;
        Some(kind)
    }

    /// How many dice the weapon rolls and their sides, unless an effect offers better ones.
    #[inline]
    fn weapon_dice(&self, mut best: (i32, i32), context: &Context) -> (i32, i32) {
        self.each_modifier(TargetKind::Damage, context, |modifier| {
            let Change::Die(formula) = &modifier.clause.change else { return };
            let other = match self.terms(formula, modifier.context)[..] {
                [Term { amount: Amount::Dice { count, sides }, .. }] => (count, sides),
                _ => (1, self.constant(formula, modifier.context)),
            };
            if i64::from(other.0) * i64::from(other.1 + 1)
                > i64::from(best.0) * i64::from(best.1 + 1)
            {
                best = other;
            }
        });
        best
    }
}
