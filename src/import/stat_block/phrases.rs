//! The set phrases for what befalls a target, and what each is in our language.

/// Another way to make an attack, which gets an action of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Variant {
    TwoHanded,
    Ranged,
}

/// What a clause is in our language. The texts are templates for its groups.
#[derive(Clone, Copy)]
pub(super) enum ClauseMeaning {
    Damage,
    /// Other damage in place of the last, under this test.
    Instead(&'static str),
    /// The damage of another way to attack.
    Or(Variant),
    Conditions,
    /// Conditions that hang on the effect with this one.
    ConditionsWith(&'static str),
    Change(&'static str),
    Ending(&'static str),
    /// The save is repeated to end the last effect.
    Repeats,
    /// The save is repeated once. Unless a second failure follows, this is the effect's ending.
    RepeatsOnce(&'static str),
    /// An effect of this name, and what it holds from the start.
    Named(&'static str, &'static str),
    /// The monster regains what was just drained.
    RegainsDrained,
    Step(&'static str),
    Nothing,
}
use ClauseMeaning::*;

const BURNING: &str = "apply \"burning\" { on turn start { 1d4 [fire] }; grants \"douse\" { \
                       action; range self; prone; end this }; until removed }";

/// Of the clauses that fit a text, the longest counts.
pub(super) const CLAUSES: &[(&str, ClauseMeaning)] = &[
    (r"plus <({damage})> if the attack roll had advantage", Step("if advantage { $1 }")),
    (
        r"or <({damage})> if (?:the attack roll had advantage|{it} had advantage on the attack roll)",
        Instead("advantage"),
    ),
    (r"or <({damage})> if the target is grappled by {it}", Instead("held")),
    (
        r"or <({damage})> if {it} moved \d+\+ feet straight toward the target immediately before the hit",
        Instead("self charge"),
    ),
    (r"or <({damage})> if the target is ({conditions}|bloodied)$", Instead("$2")),
    (
        r"or <({damage})> if {self} (?:has half (?:of )?its hp or fewer|is bloodied)",
        Instead("self bloodied"),
    ),
    (
        r"or <({damage})> (?:if|when) (?:used|wielded) (?:with|in) two hands(?: to make a melee attack)?(?: in melee)?",
        Or(Variant::TwoHanded),
    ),
    (r"in melee,? or <({damage})> at range", Or(Variant::Ranged)),
    (
        r"{who}takes? <({damage})> at the (start|end) of each of its turns",
        Change("on turn $2 { $1 }"),
    ),
    (
        r"at the (start|end) of each of the target's turns, {who}takes <({damage})>",
        Change("on turn $1 { $2 }"),
    ),
    (
        r"{who}takes? <({damage})> at the (start|end) of each of {it}'s turns",
        Change("on source turn $2 { $1 }"),
    ),
    (
        r"{who}takes? <({damage})> plus <({damage})> at the (start|end) of each of {it}'s turns",
        Change("on source turn $3 { $1 + $2 }"),
    ),
    (
        r"{who}loses? <({dice})> hp at the (start|end) of each of its turns(?: due to an? [\w ]+)?",
        Change("on turn $2 { $1 }"),
    ),
    (
        r"(?:plus |{who}(?:also )?(?:takes?|taking) (?:an extra |an additional )?)?<({damage})>",
        Damage,
    ),
    (
        r"{who}(?:also )?(?:(?:is|be|becomes?|has|have) )?(?:the )?({conditions})(?: conditions?)? until (?:the|this) grapple ends",
        ConditionsWith("grappled"),
    ),
    (
        r"{who}(?:also )?(?:is|be|has|have)(?: also)?(?: the)? ({conditions})(?: conditions?)? while ({condition})(?: in this way)?",
        ConditionsWith("$2"),
    ),
    (
        r"{who}(?:also )?(?:(?:is|be|becomes?|falls?|has|have) )?(?:also |magically |knocked )*(?:the )?({conditions})(?: conditions?)?(?: by (?:webbing|the \w+))?",
        Conditions,
    ),
    (
        r"{who}(?:is|be) (?:magically )?cursed(?: with [a-z]+ (?:lycanthropy|rot))?",
        Named("cursed", ""),
    ),
    (
        r"{who}(?:is|be) swallowed(?: by {it})?|{it} swallows the target",
        Named("swallowed", "until source unconscious"),
    ),
    (r"{who}ignites", Named("burning", "grants \"douse\" { action; range self; end this }")),
    (
        r"the grapple ends|the grappled condition ends|(?:which is )?no longer grappled",
        Step("end grappled"),
    ),
    (r"\(escape dc (\d+)\)", Ending("until escape $1")),
    (r"for (\d+ (?:round|minute|hour|day)s?)", Ending("for $1")),
    (
        r"(?:until|before) the (start|end) of (?:its|their|{target}'s) next turn",
        Ending("until turn $1"),
    ),
    (r"until the (start|end) of {self}'s? next turn", Ending("until source turn $1")),
    (r"until the end of (?:the|this) (?:current )?turn", Ending("until this turn ends")),
    (r"(?:or )?until {it} dies", Ending("until source unconscious")),
    (r"until it finishes a long rest", Ending("until long rest")),
    (r"until it finishes a short or long rest", Ending("until rest")),
    (
        r"(?:(?:or )?until it|which ends early if the target) takes (?:any )?damage",
        Ending("until damage"),
    ),
    (
        r"{who}(?:can repeat|repeats) the save (?:at the end of|on) each of its turns, ending the (?:effect|condition)(?: on itself)?(?: early)? (?:on a success|with a successful save)",
        Repeats,
    ),
    (
        r"at the end of each of its turns, {who}(?:can repeat|repeats) the save, ending the effect on itself on a success",
        Repeats,
    ),
    (
        r"until the end of its next turn, (?:at which point|when) it repeats the save",
        RepeatsOnce("until turn end"),
    ),
    (
        r"{who}(?:must repeat|repeats) the save at the end of its next turn(?: if it is still {condition})?(?:, ending the effect on itself on a success)?",
        RepeatsOnce("until save"),
    ),
    (r"{whose}speed (?:decreases|is reduced) by (\d+) feet", Change("-$1 on speed")),
    (r"{whose}speed is halved|have its speed halved", Change("half on speed")),
    (
        r"(?:{whose}speed (?:is|becomes|is reduced to)|have its speed reduced to) 0\b(?: feet)?",
        Change("zero on speed"),
    ),
    (r"{who}(?:can't|be unable to) (?:take|use) reactions", Change("no reactions")),
    (r"{who}can't take a bonus action or reaction", Change("no bonus actions; no reactions")),
    (r"{who}can't make more than one attack on its turn", Change("one attack")),
    (
        r"{who}can (?:take|use) either an action or a bonus action on its turn, (?:but )?not both",
        Change("action or bonus action"),
    ),
    (r"{who}(?:can't|be unable to) regain hp", Change("zero on incoming healing")),
    (r"{who}takes? a -(\d+) penalty to ac\b", Change("-$1 on ac")),
    (
        r"{who}(?:has|have) disadvantage on saves to maintain concentration",
        Change("dis on concentration saves"),
    ),
    (
        r"{who}(?:has|have) disadvantage on ({ability})-based (?:d20 tests|attack rolls, {ability} checks, and {ability} saves)",
        Change("dis on $1 attacks $1 checks $1 saves"),
    ),
    (
        r"{who}(?:also )?(?:has|have) disadvantage on (?:attack rolls and ability checks|ability checks and attack rolls)",
        Change("dis on attacks checks"),
    ),
    (
        r"{who}(?:has|have) disadvantage on (?:the|its) next attack roll(?: it makes)?",
        Change("dis on attacks; until used"),
    ),
    (r"{who}(?:has|have) disadvantage on (attack|save)(?: roll)?s", Change("dis on $1s")),
    (
        r"{who}(?:has|have) disadvantage on ({ability}) checks and ({ability}) saves",
        Change("dis on $1 checks $2 saves"),
    ),
    (
        r"{who}(?:has|have) disadvantage on ({ability}) saves and all ability checks",
        Change("dis on checks $1 saves"),
    ),
    (
        r"the next attack roll made against the target before the start of {it}'s next turn has advantage",
        Step("apply { adv on incoming attacks; until used; until source turn start }"),
    ),
    (
        r"{who}rolls <({dice})> whenever it makes an ability check or attack roll and subtracts the number rolled from the d20 test",
        Change("-($1) on attacks checks"),
    ),
    (r"subtracts <({dice})> from its damage rolls", Change("-($1) on damage")),
    (
        r"{whose}hp maximum (?:is reduced|decreases) by an amount equal to the ({type}) damage (?:taken|dealt)",
        Step("drain $1_damage"),
    ),
    (
        r"(?:{whose}hp maximum (?:is reduced|decreases)|have its hp maximum reduced) by an amount equal to the damage (?:taken|dealt)",
        Step("drain"),
    ),
    (r"{whose}hp maximum (?:is reduced|decreases) by <({dice})>", Step("drain $1")),
    (
        r"{who}(?:gains?|suffers?) (?:1|one) (?:exhaustion level|level of exhaustion)",
        Step("exhaust 1"),
    ),
    (
        r"{who}(?:is |be )?(pushed|pulled) (?:up to )?(\d+) feet(?: straight)?(?: away| towards? (?:it|the \w+))?(?: from (?:it|the \w+))?",
        Step("note $1 up to $2 feet"),
    ),
    (
        r"{it} (?:pulls|moves) the target (?:up to )?(\d+) feet straight toward itself",
        Step("note pulled up to $1 feet"),
    ),
    (
        r"{it} pushes the target (?:up to )?(\d+) feet straight away from itself",
        Step("note pushed up to $1 feet"),
    ),
    (r"{who}dies?", Step("kill")),
    (r"{target} regains <({dice})> hp", Step("heal $1")),
    (r"the [\w-]+ regains <({dice})> hp", Step("self { heal $1 }")),
    (r"{who}starts burning", Step(BURNING)),
    (r"{who}drops? to 0 hp", Step("fall")),
    (r"the {self} regains hp equal to that amount", RegainsDrained),
    (r"the {self} regains hp equal to the damage dealt", Step("self { heal damage }")),
    (
        r"the {self} regains hp equal to the ({type}) damage (?:dealt|taken)",
        Step("self { heal $1_damage }"),
    ),
    (
        r"the {self} regains hp equal to half the ({type}) damage (?:dealt|taken)",
        Step("self { heal $1_damage / 2 }"),
    ),
    (
        r"the {self} gains temporary hp equal to the ({type}) damage (?:dealt|taken)",
        Step("self { temp $1_damage }"),
    ),
    (r"{who}is immune to (?:the|this) [\w' -]+ for (?:the next )?24 hours", Step("proof")),
    (r"{who}isn't (?:knocked )?(?:{conditions}|pushed|slowed)|suffers no other effects?", Nothing),
    (r"{who}(?:magically )?begins to turn to stone|instead of the restrained condition", Nothing),
    (r"{who}is subjected to the following effect", Nothing),
];
