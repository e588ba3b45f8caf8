//! The formulas of the tables, in a form that is worked out in nanoseconds: sums of plain dice
//! whose counts and sides follow from named numbers. Any other formula goes to the engine.

use super::{Ability, DamageType, Name, Refusal, Tag};
use crate::operators::{Operator, Rounding};
use crate::probability::arithmetic::apply;
use crate::syntax::tree::{Argument, Expr, ExprKind, Faces, Unary};

/// A number that a formula of the tables can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variable {
    Modifier(Ability),
    Score(Ability),
    TargetScore(Ability),
    LevelsIn(Name),
    DamageOf(DamageType),
    Proficiency,
    Level,
    Tier,
    ClassLevel,
    Scale,
    Slot,
    SpellModifier,
    Dc,
    Amount,
    WeaponDie,
    WeaponModifier,
    Damage,
    ShortBy,
    Tally,
    FoeSlot,
    FoeAmount,
    Hp,
    MaxHp,
    TemporaryHp,
    OwnHp,
    OwnMaxHp,
    Rating,
    FormRating,
    FormHp,
    /// From 0 for tiny to 5.
    Size,
    OwnSize,
    /// The round of the fight, or 0 outside one.
    Round,
    /// The level of the spell in question, whatever its slot.
    SpellLevel,
    /// The level of the spell that the player has named.
    ChosenLevel,
    /// The level at which the target has cast the spell that it concentrates on.
    HeldSlot,
    /// The level of the user's highest slot, spent or not.
    TopSlot,
    /// The sides of the target's largest hit die. A monster's goes by its size.
    HitDie,
    HitDiceLeft,
    TargetSpeed,
    /// Something about the user's counter or effect of this name.
    Own(Quantity, Name),
    Targets(Quantity, Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    /// The uses of a counter, or the `amount` of an effect.
    Left,
    /// How many such effects are on the creature.
    Stacks,
    /// How many creatures have such an effect or condition from it.
    Count,
}

impl Quantity {
    /// Reads `ki_left`.
    fn read(text: &str) -> Option<(Self, Name)> {
        let (name, suffix) = text.rsplit_once('_')?;
        let quantity = match suffix {
            "left" => Self::Left,
            "stacks" => Self::Stacks,
            "count" => Self::Count,
            _ => return None,
        };
        Some((quantity, Name::of(name)))
    }
}

impl Variable {
    pub(crate) const WORDS: [(&str, Self); 34] = [
        ("prof", Self::Proficiency),
        ("level", Self::Level),
        ("tier", Self::Tier),
        ("class_level", Self::ClassLevel),
        ("scale", Self::Scale),
        ("slot", Self::Slot),
        ("spell_mod", Self::SpellModifier),
        ("dc", Self::Dc),
        ("amount", Self::Amount),
        ("weapon_die", Self::WeaponDie),
        ("weapon_mod", Self::WeaponModifier),
        ("damage", Self::Damage),
        ("short_by", Self::ShortBy),
        ("tally", Self::Tally),
        ("foe_slot", Self::FoeSlot),
        ("foe_amount", Self::FoeAmount),
        ("hp", Self::Hp),
        ("max_hp", Self::MaxHp),
        ("temp_hp", Self::TemporaryHp),
        ("self_hp", Self::OwnHp),
        ("self_max_hp", Self::OwnMaxHp),
        ("cr", Self::Rating),
        ("form_cr", Self::FormRating),
        ("form_hp", Self::FormHp),
        ("size", Self::Size),
        ("round", Self::Round),
        ("self_size", Self::OwnSize),
        ("spell_level", Self::SpellLevel),
        ("chosen_level", Self::ChosenLevel),
        ("held_slot", Self::HeldSlot),
        ("top_slot", Self::TopSlot),
        ("hit_die", Self::HitDie),
        ("hit_dice_left", Self::HitDiceLeft),
        ("target_speed", Self::TargetSpeed),
    ];

    /// By its name in lower case.
    pub(crate) fn lookup(name: &str) -> Option<Self> {
        let word = Self::WORDS.iter().find(|(word, _)| *word == name).map(|(_, known)| *known);
        let score = name.strip_suffix("_score");
        word.or_else(|| Ability::lookup(name).map(Self::Modifier))
            .or_else(|| Ability::lookup(score?).map(Self::Score))
            .or_else(|| Ability::lookup(score?.strip_prefix("target_")?).map(Self::TargetScore))
            .or_else(|| DamageType::lookup(name.strip_suffix("_damage")?).map(Self::DamageOf))
            .or_else(|| Some(Self::LevelsIn(Name::of(name.strip_suffix("_level")?))))
            .or_else(|| {
                let (quantity, name) = Quantity::read(name.strip_prefix("target_")?)?;
                Some(Self::Targets(quantity, name))
            })
            .or_else(|| Quantity::read(name).map(|(quantity, name)| Self::Own(quantity, name)))
    }

    /// Whether it is known only once the dice of an act are rolled, or its target is.
    pub(crate) fn comes_in_play(self) -> bool {
        use Variable::*;
        self.is_health()
            || matches!(
                self,
                TargetScore(_)
                    | DamageOf(_)
                    | Damage
                    | ShortBy
                    | Tally
                    | FoeSlot
                    | FoeAmount
                    | HeldSlot
                    | Rating
                    | FormRating
                    | FormHp
                    | Size
                    | OwnSize
                    | Round
                    | SpellLevel
                    | ChosenLevel
                    | TopSlot
                    | HitDie
                    | HitDiceLeft
                    | TargetSpeed
                    | Own(..)
                    | Targets(..)
            )
    }

    pub(crate) fn is_health(self) -> bool {
        matches!(self, Self::Hp | Self::MaxHp | Self::TemporaryHp | Self::OwnHp | Self::OwnMaxHp)
    }
}

/// A calculation without dice.
#[derive(Clone, Debug)]
pub(crate) enum Number {
    Fixed(i32),
    Named(Variable),
    Joined(Box<(Self, Operator, Self)>),
}

impl Number {
    /// Small enough that many can be added up.
    pub(crate) const LARGEST: i32 = 99_999;

    /// A division by zero comes to 0.
    #[inline]
    pub(crate) fn value(&self, named: &impl Fn(Variable) -> i32) -> i32 {
        match self {
            Self::Fixed(value) => *value,
            Self::Named(variable) => named(*variable),
            Self::Joined(parts) => {
                let (left, right) = (parts.0.value(named), parts.2.value(named));
                Self::held(apply(parts.1, left.into(), right.into()).unwrap_or(0))
            }
        }
    }

    pub(crate) fn held(value: i64) -> i32 {
        value.clamp((-Self::LARGEST).into(), Self::LARGEST.into()) as i32
    }

    fn joined(self, operator: Operator, other: Self) -> Self {
        Self::Joined((self, operator, other).into())
    }

    fn read(expr: &Expr) -> Option<Self> {
        /// Each link is a level of recursion.
        const LONGEST_CHAIN: usize = 30;
        Some(match &expr.bare().kind {
            ExprKind::Number(value) => Self::Fixed(Self::held(*value)),
            ExprKind::Name(name) => Self::Named(Variable::lookup(&name.key)?),
            ExprKind::Unary(Unary::Plus, inner) => Self::read(inner)?,
            ExprKind::Unary(Unary::Negate, inner) => {
                Self::Fixed(0).joined(Operator::Subtract, Self::read(inner)?)
            }
            ExprKind::Chain { first, rest } if rest.len() <= LONGEST_CHAIN => {
                rest.iter().try_fold(Self::read(first)?, |left, link| {
                    Some(left.joined(link.operator.value, Self::read(&link.operand)?))
                })?
            }
            ExprKind::Call { name, arguments } => match (name.key.as_str(), &arguments[..]) {
                (end @ ("max" | "min"), [Argument::Value(one), Argument::Value(other)]) => {
                    let operator = if end == "max" { Operator::Greatest } else { Operator::Least };
                    Self::read(one)?.joined(operator, Self::read(other)?)
                }
                ("ceil", [Argument::Value(division)]) => match Self::read(division)? {
                    Self::Joined(parts) if matches!(parts.1, Operator::Divide(_)) => {
                        parts.0.joined(Operator::Divide(Rounding::Up), parts.2)
                    }
                    _ => return None,
                },
                _ => return None,
            },
            _ => return None,
        })
    }
}

/// The type that a label gives to damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Typed {
    As(DamageType),
    /// Whichever the player chose.
    Choice,
}

impl Typed {
    pub(super) fn lookup(word: &str) -> Option<Self> {
        DamageType::lookup(word).map(Self::As).or((word == "choice").then_some(Self::Choice))
    }

    pub(super) fn read(word: &str) -> Result<Self, Refusal> {
        Self::lookup(word).map_or_else(|| Ok(Self::As(word.parse()?)), Ok)
    }

    /// `None` if it is the player's `choice`, and that is no type of damage.
    #[inline]
    pub(crate) fn given(self, choice: Option<Name>) -> Option<DamageType> {
        match (self, choice.and_then(Name::tag)) {
            (Self::As(kind), _) | (Self::Choice, Some(Tag::Damage(kind))) => Some(kind),
            (Self::Choice, _) => None,
        }
    }
}

/// One term of a sum.
#[derive(Clone, Debug)]
pub(crate) struct Summand {
    pub is_negative: bool,
    pub count: Number,
    /// Without them it is the plain number `count`.
    pub sides: Option<Number>,
    pub typed: Option<Typed>,
}

impl Summand {
    /// The terms of `expr`, if it is such a sum.
    pub(super) fn read_all(expr: &Expr) -> Option<Vec<Self>> {
        let mut terms = Vec::new();
        Self::gather(expr, false, &mut terms)?;
        let rolls: Vec<_> = terms.iter().map(|term| term.sides.is_some()).collect();
        reach_back(&rolls, &mut Vec::from_iter(terms.iter_mut().map(|term| &mut term.typed)));
        Some(terms)
    }

    fn gather(expr: &Expr, is_negative: bool, terms: &mut Vec<Self>) -> Option<()> {
        let term = |count, sides| Self { is_negative, count, sides, typed: None };
        if let Some(number) = Number::read(expr) {
            terms.push(term(number, None));
            return Some(());
        }
        match &expr.bare().kind {
            ExprKind::Dice { count, faces } => {
                let count = count.as_deref().map_or(Some(Number::Fixed(1)), Number::read)?;
                let sides = match faces {
                    Faces::Sides(sides) => Number::read(sides)?,
                    Faces::Percentile => Number::Fixed(100),
                    _ => return None,
                };
                terms.push(term(count, Some(sides)));
            }
            ExprKind::Unary(Unary::Negate, inner) => Self::gather(inner, !is_negative, terms)?,
            ExprKind::Chain { first, rest } if rest[0].operator.value.is_additive() => {
                Self::gather(first, is_negative, terms)?;
                for link in rest {
                    let flips = link.operator.value == Operator::Subtract;
                    Self::gather(&link.operand, is_negative != flips, terms)?;
                }
            }
            ExprKind::Labelled { term, label } => {
                let (typed, start) = (Typed::lookup(label)?, terms.len());
                Self::gather(term, is_negative, terms)?;
                terms[start..].iter_mut().for_each(|term| _ = term.typed.get_or_insert(typed));
            }
            _ => return None,
        }
        Some(())
    }
}

/// A type on a flat term goes to the terms before it as well, back to the nearest dice that have
/// none. `rolls` says which terms have dice.
pub(crate) fn reach_back<T: Copy>(rolls: &[bool], types: &mut [&mut Option<T>]) {
    for flat in (0..types.len()).filter(|at| !rolls[*at]) {
        let Some(typed) = *types[flat] else { continue };
        let start = types[..flat].iter().rposition(|typed| typed.is_some()).map_or(0, |at| at + 1);
        let dice = rolls[start..flat].iter().rposition(|rolls| *rolls).unwrap_or(0);
        types[start + dice..flat].iter_mut().for_each(|own| **own = Some(typed));
    }
}
