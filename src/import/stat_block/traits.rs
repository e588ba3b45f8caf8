//! The traits, reactions and other entries that many monsters share, known by their wording.

use super::header::defences;
use super::pattern::start;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TraitKind {
    /// An effect that always applies.
    Trait,
    /// An effect that depends on what only the table can see.
    Switch,
    Action,
    Defence,
    /// The block's numbers have it already.
    Included,
}
use TraitKind::{Action, Defence, Included, Switch, Trait};

/// Joins the sentences that one pattern spans.
const GAP: &str = " | ";

/// Each pattern ends with a sentence, and has a template in our language.
const KNOWN: &[(&str, TraitKind, &str)] = &[
    (r"[^|]*\((?:already )?included in (?:the|its) [\w ]+\)", Included, ""),
    (
        r"{self} has advantage on saves against spells(?: and (?:other )?magical effects)?",
        Trait,
        "adv on magic saves",
    ),
    (r"{self}'s? weapon attacks are magical", Trait, "magical on weapon damage"),
    (
        r"{self} has advantage on saves against being ({condition}) (?:or|and) ({condition})",
        Trait,
        "adv on $1 saves $2 saves",
    ),
    (
        r"{self} has advantage on saves against being ({condition})(?:, and magic can't put [\w ]+ to sleep)?",
        Trait,
        "adv on $1 saves",
    ),
    (
        r"{self} has advantage on (melee )?attack rolls against any creature that doesn't have all its hp",
        Trait,
        "adv on $1 attacks if hurt",
    ),
    (
        r"while bloodied, {self} has advantage on attack rolls and saves",
        Trait,
        "adv on attacks saves if self bloodied",
    ),
    (
        r"while bloodied, {self} has advantage on (melee )?attack rolls|{self} has advantage on (melee )?attack rolls while (?:it is )?bloodied",
        Trait,
        "adv on $1$2 attacks if self bloodied",
    ),
    (
        r"{self} has advantage on wis \(perception\) checks and on saves against being blinded, charmed, deafened, frightened, stunned, (?:and|or) knocked unconscious",
        Trait,
        "adv on perception; adv on blinded saves charmed saves deafened saves frightened saves \
         stunned saves unconscious saves",
    ),
    (r"{self} has advantage on initiative(?: rolls)?", Trait, "adv on initiative"),
    (
        r"{self} can't regain hp or gain temporary hp",
        Trait,
        "zero on incoming healing; no temporary hit points",
    ),
    (
        r"{self} has advantage on str and dex saves made against effects that would knock it prone",
        Trait,
        "adv on str prone saves dex prone saves",
    ),
    (
        r"{self} has advantage on int, wis, and cha saves against magic",
        Trait,
        "adv on int magic saves wis magic saves cha magic saves",
    ),
    (
        r"{self} has advantage on attack rolls against any creature grappled by it",
        Trait,
        "adv on attacks if held",
    ),
    (
        r"whenever {self} is subjected to ({type}) damage, it (?:takes no damage and (?:instead )?)?regains a number of hp equal to the {type} damage dealt",
        Trait,
        "absorb $1",
    ),
    (
        r"if {self} takes ({type}) damage, it has disadvantage on attack rolls and ability checks until the end of its next turn",
        Trait,
        "on damaged if $1 { apply { dis on attacks checks; until turn end } }",
    ),
    (
        r"if {self} takes ({type}) damage, (?:it partially freezes; )?its speed (?:is reduced|decreases) by (\d+) feet until the end of its next turn",
        Trait,
        "on damaged if $1 { apply { -$2 on speed; until turn end } }",
    ),
    (
        r"attack rolls against {it} are made with disadvantage unless {it} has the incapacitated condition",
        Trait,
        "dis on incoming attacks without incapacitated",
    ),
    (
        r"if {self} is subjected to an effect that allows it to make a dex save to take only half damage, [^|]* no damage if it succeeds[^|]* \| it can't use this trait if it has the incapacitated condition",
        Trait,
        "evasion on dex saves without incapacitated",
    ),
    (
        r"if {self} is subjected to an effect that allows it to make a dex save to take only half damage, [^|]* no damage if it succeeds[^|]*",
        Trait,
        "evasion on dex saves",
    ),
    (
        r"if damage reduces {self} to 0 hp, it (?:must make|makes) a con save [^|]*\b5 (?:\+|plus) the damage taken\)?,? unless the damage is radiant or from a critical hit \| on a success(?:ful save)?, {self} drops to 1 hp instead",
        Trait,
        "on dropping if not radiant critical { save con (5 + damage) { } else { survive } }",
    ),
    (
        r"{self} regains (\d+) hp at the start of (?:its turn|each of its turns) \| if {self} takes ({type})(?: or ({type}))? damage, this trait doesn't function [^|]* next turn \| {self} dies only if it starts its turn with 0 hp and doesn't regenerate",
        Trait,
        "regenerate $1 unless $2 $3; lingers",
    ),
    (
        r"{self} regains (\d+) hp at the start of (?:its turn|each of its turns)(?: if it has at least 1 hp)? \| if {self} takes ({type})(?: or ({type}))? damage, this trait doesn't function [^|]* next turn",
        Trait,
        "regenerate $1 unless $2 $3",
    ),
    (
        r"{self} regains (\d+) hp at the start of (?:its turn|each of its turns) if it has at least 1 hp and [^|]* \| if {self} takes ({type}) damage[^|]*, this trait doesn't function [^|]* next turn",
        Switch,
        "regenerate $1 unless $2",
    ),
    (
        r"{self} regains (\d+) hp at the start of (?:its turn|each of its turns)(?: if it has at least 1 hp)?",
        Trait,
        "regenerate $1",
    ),
    (
        r"{self} has advantage on (?:an attack roll|attack rolls) against (?:a|any) creature [^|]*",
        Switch,
        "adv on attacks",
    ),
    (
        r"{self} has advantage on {ability} \((perception|stealth|athletics|insight)\) checks (?:that|made|while|when|in|to) [^|]+",
        Switch,
        "adv on $1",
    ),
    (
        r"while in (?:sunlight|bright light), {self} has disadvantage on (?:ability checks and attack rolls|attack rolls and ability checks)",
        Switch,
        "dis on attacks checks",
    ),
    (
        r"while in (?:sunlight|bright light), {self} has disadvantage on attack rolls,? [^|]*perception[^|]*",
        Switch,
        "dis on attacks perception",
    ),
    (
        r"while in (?:sunlight|bright light), {self} has disadvantage on attack rolls",
        Switch,
        "dis on attacks",
    ),
    (
        r"while in (?:sunlight|bright light), {self} has disadvantage on (?:d20 tests|attack rolls, ability checks, and saves)",
        Switch,
        "dis on attacks checks saves",
    ),
    (
        r"{self} takes <({damage})> (?:if|when) it (start|end)s its turn in (?:sunlight|running water)",
        Switch,
        "on turn $2 { $1 }",
    ),
    (
        r"at the start of its turn, {self} can gain advantage on all melee weapon attack rolls[^|]*, but attack rolls against it have advantage until the start of its next turn",
        Switch,
        "adv on melee weapon attacks; adv on incoming attacks; on turn end { apply \"exposed\" { \
         adv on incoming attacks; until turn start }; end this }",
    ),
    (
        r"(?:once per turn, )?{self} (?:can deal|deals) an extra <({dice})> damage [^|]*(?:within 5 feet of an ally|has advantage on the attack roll)[^|]*",
        Switch,
        "$1 on weapon damage once",
    ),
    (
        r"if {self} fails a save, it can choose to succeed instead",
        Action,
        "on failed save; succeed",
    ),
    (
        r"if {self} takes (\d+) damage or less that would reduce it to 0 hp, it is reduced to 1 hp instead",
        Action,
        "on dropping if (damage <= $1); automatic; survive",
    ),
    (
        r"{self} adds (\d+) to its ac against one (melee )?attack that would hit it(?: \| to do so, [^|]*)?",
        Action,
        "on being hit if $2 attack; guard $1",
    ),
    (
        r"trigger: {self} is hit by an? (melee )?attack roll(?: while holding a weapon)? \| response: {self} adds (\d+) to its ac against that attack, possibly causing it to miss",
        Action,
        "on being hit if $1 attack; guard $2",
    ),
    (
        r"when {self} misses with an attack, it can change that miss to a hit",
        Action,
        "on miss; succeed",
    ),
    (
        r"{self} halves the damage that it takes from an attack that hits it(?: \| {self} must be able to see the attacker)?",
        Action,
        "on incoming damage if attack; halve",
    ),
    (
        r"a creature that (?:touches {self} or hits it|hits {it}) with a melee attack(?: roll| while within \d+ feet of it)? takes <({damage})>",
        Action,
        "on being hit if melee; $1",
    ),
    (
        r"at the (start|end) of each of {self}'s turns, each creature (?:of {self}'s choice )?(?:within (\d+) feet of it|in an? (\d+)-foot emanation originating from {self}) takes <({damage})>",
        Action,
        "on turn $1; radius $2$3; $4",
    ),
    (
        r"at the (start|end) of each of {self}'s turns, each creature (?:of {self}'s choice )?in an? (\d+)-foot emanation originating from {self} takes <({damage})> unless {it} has the incapacitated condition",
        Action,
        "on turn $1 if self not incapacitated; radius $2; $3",
    ),
    (r"the target (?:magically )?regains <({dice})> hp", Action, "heal $1"),
    (r"the target gains <({dice})> temporary hp", Action, "temp $1"),
    (r"(?:it|the {self}) regains <({dice})> hp", Action, "range self; heal $1"),
    (r"(?:it|the {self}) gains <({dice})> temporary hp", Action, "range self; temp $1"),
];

/// What the first of these plain sentences come to.
pub(super) struct KnownTrait {
    pub kind: TraitKind,
    pub text: String,
    /// How many of them were read whole. With none, the first was read in part.
    pub sentences: usize,
}

pub(super) fn known(sentences: &[String]) -> Option<KnownTrait> {
    const MOST_SENTENCES: usize = 3;
    let text = sentences[..sentences.len().min(MOST_SENTENCES)].join(GAP);
    let mut fitting = KNOWN
        .iter()
        .filter_map(|(pattern, kind, template)| Some((start(pattern, &text)?, *kind, template)));
    match fitting.find(|(found, ..)| found.rest.is_empty() || found.rest.starts_with(GAP)) {
        Some((found, kind, template)) => Some(KnownTrait {
            kind,
            text: found.fill(template).replace(" ;", ";"),
            sentences: 1 + found[0].matches(GAP).count(),
        }),
        None => resilience(sentences.first()?),
    }
}

/// Reads `The demon is resistant to cold damage, and it is immune to the poisoned condition`.
fn resilience(sentence: &str) -> Option<KnownTrait> {
    let rest = start(r"(?:in addition, )?{self} is (?:resistant|immune|vulnerable) to ", sentence)
        .and_then(|_| sentence.split_once(" is "))?
        .1;
    let (mut all, mut is_whole) = (Vec::new(), true);
    for clause in rest.split(", and it is ") {
        let found = start("(resist|immune|vulnerable)(?:ant)? to ", clause)?;
        let (defences, is_read) = defences(&found[1], &found.rest.replace(" and to ", " and "));
        all.extend(defences);
        is_whole &= is_read;
    }
    let is_conditional = [" while ", " if ", " unless ", " when ", " from "]
        .iter()
        .any(|word| sentence.contains(word));
    (!all.is_empty() && (is_whole || !is_conditional)).then(|| KnownTrait {
        kind: Defence,
        text: all.join("; "),
        sentences: is_whole.into(),
    })
}
