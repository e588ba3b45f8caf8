//! The parts of an effect that are a fixed phrase.

use crate::rules::input::choices;

choices! {
    /// What an effect is or does, beside changing rolls and numbers.
    pub(crate) enum Quality as "part of an effect" {
        NoActions = "no actions" | "no action",
        NoBonusActions = "no bonus actions" | "no bonus action",
        NoReactions = "no reactions" | "no reaction",
        NoSpells = "no spells",
        NoVerbalSpells = "no verbal spells",
        NoItems = "no items",
        /// No spell, no item, and no magical action.
        NoMagic = "no magic",
        /// Nothing that is aimed passes between its bearer and anyone without the same effect.
        Sealed = "sealed",
        /// Nothing comes in, while its bearer can reach out.
        SealedInward = "sealed inward",
        /// Sealed from all but its source.
        Swallowed = "sealed in its source",
        /// Sealed from all but those with an effect of the same name, whoever caused it.
        SealedWithLike = "sealed with its like",
        /// Spells and magic items on its bearer do nothing meanwhile.
        SuppressesMagic = "suppresses magic",
        /// Only its bearer's magic items do nothing.
        SuppressesItems = "suppresses items",
        /// No time passes for the effects on its bearer.
        StopsTime = "stops time",
        /// To magic, it is of the chosen type.
        Masked = "counts as choice",
        /// A change of shape, which every `shape` is too.
        Shift = "shift",
        NoHarm = "no harm",
        SparesSource = "no harm to its source" | "no harm its source",
        NoStabilising = "no stabilising" | "no stabilizing",
        /// Its bearer's spells are neither spoken nor gestured.
        NoComponents = "no components",
        /// As its bearer's turn ends, one of its `amount` buys another.
        KeepsTurn = "keeps the turn",
        /// Its bearer is out of the fight, though not dead.
        Away = "away",
        /// Its bearer is on the side of the game master's monsters.
        JoinsFoes = "joins the foes",
        /// Its bearer's hit points are those of the one whom it marks, and so is any `shape`.
        InBody = "in the marked body",
        /// Its bearer's shield needs no hand.
        HandsFree = "hands free",
        SuppressesDiseases = "suppresses diseases",
        NoTeleporting = "no teleporting",
        ReactionEachTurn = "reaction each turn",
        /// Its bearer can loose the chosen spell once, at the level of its `amount`.
        HoldsSpell = "holds spell",
        /// Each of these wears plain gear down, until that is ruined.
        WearsWeapon = "wears weapon",
        WearsArmour = "wears armour" | "wears armor",
        WearsShield = "wears shield",
        /// A mark that the book moves only once the one marked has dropped.
        StaysPut = "stays put",
        NoShortRests = "no short rests",
        NoLongRests = "no long rests",
        NoSlowing = "no slowing by magic",
        NoDispelling = "no dispelling",
        /// No rest gives back what has been drained from its maximum.
        StaysDrained = "stays drained",
        ExtraReactions = "extra reactions",
        /// It is no magic, whatever has caused it.
        Mundane = "nonmagical",
        Curse = "curse",
        Disease = "disease",
        /// A loss from the hit point maximum, of the kind that a greater restoration ends.
        Wasting = "wasting",
        NoAttacks = "no attacks",
        /// Its Attack action or multiattack is a single attack.
        OneAttack = "one attack",
        ActionOrBonus = "action or bonus action",
        NoTemporary = "no temporary hit points",
        Lingers = "lingers",
        Shape = "shape",
        ShapeWithHitPoints = "shape with its hp",
        /// What its classes give it does nothing meanwhile.
        NoFeatures = "no class features",
        /// A spell that this effect cancels goes to a double, which is spent if it fails the save.
        Decoys = "decoys",
        /// The extra attack of a light weapon is part of the Attack action.
        LightAttackInAction = "light attack in the action",
        /// It stands whatever becomes of its conditions.
        Independent = "even without them",
        Stacks = "stacks",
        /// A second of its name adds its `amount` to the first.
        AddsUp = "adds up",
        /// It only keeps count, and is neither logged nor listed.
        Unlisted = "unlisted",
        /// It counts for one of its bearer's weapons.
        OneWeapon = "one weapon",
        /// A switch that a player would nearly always have on.
        Usual = "usual",
        /// Stands for a spell of its bearer's that can be rolled again.
        SpellIsUp = "spell is up",
        /// Stands for a spell that its bearer has begun, and can finish with an action.
        SpellWaits = "spell waits",
        /// Keeps off the action that it is named after.
        Proof = "proof against it",
    }
}

impl Quality {
    pub(crate) const SEALS: [Self; 4] =
        [Self::Sealed, Self::SealedInward, Self::Swallowed, Self::SealedWithLike];

    /// Those that keep their bearer from doing something.
    pub(super) const BARS: [Self; 10] = [
        Self::NoActions,
        Self::NoBonusActions,
        Self::NoReactions,
        Self::NoSpells,
        Self::NoVerbalSpells,
        Self::NoItems,
        Self::NoMagic,
        Self::NoTeleporting,
        Self::NoAttacks,
        Self::NoHarm,
    ];
}

choices! {
    /// What its bearer keeps of its own in a shape, or does not gain of the shape's.
    pub(crate) enum ShapeRule as "part of a shape" {
        /// In a shape, it has its own mental scores and features.
        KeepsMind = "keeps its mind",
        /// In another shape it has its own mental scores and spells, but no other features.
        KeepsSpells = "keeps its spells",
        /// In a shape it has its own mental scores, and nothing that follows from its training.
        KeepsScores = "keeps its scores",
        KeepsType = "keeps its type",
        /// The shape lends no spells that take slots.
        LendsNoSpellcasting = "without its spellcasting",
        /// The shape lends no trait or action that has the name of a class's feature.
        LendsNoFeatures = "without its class features",
        /// The shape has no more hit points than its bearer has left, in a shape or its own.
        KeepsWounds = "keeps its wounds",
    }
}

choices! {
    /// How the spell that an effect holds differs from one that is cast.
    pub(crate) enum HoldRule as "part of a held spell" {
        Unattended = "without concentration",
        /// It can have no target but the effect's bearer.
        BearerOnly = "bearer only",
        /// It only takes effect, so nothing answers it as a casting, and its bearer need not be up.
        AlreadyCast = "already cast",
    }
}
