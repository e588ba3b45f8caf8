//! What the spells, features and items of the book do, in words and with one character's numbers.

use super::build::is_never;
use super::{Alone, Character, Grant, profile, spells, usage};
use crate::character::build::{catalogue, grants};
use crate::combat::{Kind, Locals, Usable};
use crate::narrate::{Describer, listed};
use crate::rules::{
    Choice, Condition, Drawback, Entry, Feature, MagicItem, Name, PickKind, Rest, Spell, Switch,
};
use crate::text::english::{capitalised, counted, joined};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Description {
    pub name: String,
    /// Such as `level 3 evocation` or `rare item`.
    pub kind: String,
    /// What it does, the most telling first.
    pub parts: Vec<String>,
    /// What a list leaves out.
    pub more: Vec<String>,
}

impl Description {
    pub(crate) fn in_a_line(&self) -> String {
        listed(self.parts.iter().map(|part| run_in(part)), "; ")
    }

    /// A heading, and a sentence to a line.
    pub(crate) fn in_full(&self) -> String {
        let parts = self.parts.iter().chain(&self.more);
        let parts = parts.filter(|part| !part.is_empty() && !self.kind.starts_with(*part));
        let sentences = parts.flat_map(|part| in_sentences(part));
        let sentences =
            sentences.map(|part| format!("  {}.", capitalised(part.trim_end_matches('.'))));
        listed([format!("{} ({})", self.name, self.kind)].into_iter().chain(sentences), "\n")
    }
}

/// A long text is cut before each of its options and each further use, unless brackets hold that.
fn in_sentences(text: &str) -> Vec<&str> {
    const LONG: usize = 160;
    const STARTS: [&str; 5] = ["as ", "else if ", "otherwise ", "again ", "from level "];
    let (mut sentences, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, mark) in text.char_indices().filter(|_| text.len() > LONG) {
        depth += i32::from(mark == '(') - i32::from(mark == ')');
        let next = text[at..].strip_prefix([';', ':']).and_then(|rest| rest.strip_prefix(' '));
        let is_moment = |next: &str| {
            next.split(':')
                .next()
                .is_some_and(|head| head.contains(" turn ") && !head.contains(','))
        };
        if depth == 0
            && next.is_some_and(|next| {
                STARTS.iter().any(|it| next.starts_with(it)) && !is_moment(next)
            })
        {
            sentences.push(&text[start..at]);
            start = at + 2;
        }
    }
    sentences.push(&text[start..]);
    sentences
}

/// What describing takes, worked out once for a whole list.
pub(crate) struct Glossary<'c> {
    pub(super) sheet: &'c Character,
    alone: Alone,
    grants: Vec<Grant>,
    spell_sources: std::cell::OnceCell<Vec<(String, Grant)>>,
    /// Whether the sheet only stands in, so that its scores are named and not counted.
    pub is_general: bool,
}

impl<'c> Glossary<'c> {
    pub(crate) fn of(sheet: &'c Character) -> Self {
        let (alone, grants, spell_sources) = (sheet.alone(), sheet.grants(), Default::default());
        Self { sheet, alone, grants, spell_sources, is_general: false }
    }

    pub(super) fn describer(&self, locals: Locals) -> Describer<'_> {
        Describer::new(&self.alone.combat, self.alone.own, locals)
            .for_owner()
            .general(self.is_general)
    }

    fn user_of(&self, usable: &Usable) -> Describer<'_> {
        Describer::of_usable(&self.alone.combat, self.alone.own, usable).general(self.is_general)
    }

    fn does(&self, usable: &Usable) -> String {
        self.user_of(usable).activity(usable.activity)
    }

    fn spell_usable(&self, spell: &'static Entry<Spell>) -> Usable {
        let sources =
            self.spell_sources.get_or_init(|| spells::spell_sources(self.sheet, &self.grants));
        spells::cast_with_slot(self.sheet, spell, sources, &self.grants)
    }

    pub(crate) fn spell(&self, spell: &'static Entry<Spell>) -> Description {
        let usable = self.spell_usable(spell);
        let level =
            if spell.level == 0 { "cantrip".into() } else { format!("level {}", spell.level) };
        let ritual = if spell.ritual { "ritual" } else { "" };
        let usage = listed([self.user_of(&usable).usage(&usable), ritual.into()], ", ");
        let school = spell.school.map(|school| school.to_string()).unwrap_or_default();
        Description {
            name: spell.name.clone(),
            kind: listed([level.clone(), school], ", "),
            parts: vec![level, self.does(&usable), spell.about.clone().unwrap_or_default(), usage],
            more: Vec::new(),
        }
    }

    /// With what the next slot that makes a difference does, and whose lists have it.
    fn spell_in_full(&self, spell: &'static Entry<Spell>) -> Description {
        let (usable, mut description) = (self.spell_usable(spell), self.spell(spell));
        let (usual, mut slots) =
            (self.does(&usable), (spell.level + 1..=9).filter(|_| spell.level > 0));
        description.more.extend(slots.find_map(|slot| {
            let raised = self
                .does(&Usable { locals: Locals { slot: slot as u8, ..usable.locals }, ..usable });
            let news =
                Some(news(&usual, &raised)).filter(|news| raised != usual && !news.is_empty())?;
            Some(format!("with a level {slot} slot: {news}"))
        }));
        description.more.extend(
            (!spell.classes.is_empty()).then(|| format!("classes: {}", spell.classes.join(", "))),
        );
        description
    }

    pub(crate) fn feature(&self, grant: &Grant) -> Description {
        let mut parts = self.feature_parts(grant);
        // What is only a reminder comes after the numbers.
        let about = parts.pop();
        for power in grant.with_powers().skip(1) {
            let name = power.name.strip_prefix(grant.name).and_then(|name| name.strip_prefix(": "));
            let words =
                Description { parts: self.feature_parts(&power), ..Default::default() }.in_a_line();
            // Nothing is said of a power that this sheet cannot use.
            if words.is_empty() {
                continue;
            }
            let is_only_spells = power.feature.gives_spells() && power.feature.activity().is_none();
            let words = words.replacen("when on: ", "when on, ", 1);
            parts.push(if is_only_spells {
                words.replace("; ", ", ")
            } else {
                format!("{}: {words}", name.unwrap_or(power.name))
            });
        }
        parts.extend(about);
        let kind = match grant.class {
            Some(_) => format!("{}, level {}", grant.source, grant.feature.level.max(1)),
            None => grant.source.to_owned(),
        };
        Description { name: grant.name.to_owned(), kind, parts, more: Vec::new() }
    }

    /// The last is its `about`.
    fn feature_parts(&self, grant: &Grant) -> Vec<String> {
        let (sheet, feature) = (self.sheet, grant.feature);
        let describer = self.describer(usage::locals(sheet, grant, &self.grants));
        let scores =
            feature.scores.0.iter().map(|(a, points)| format!("{} {points:+}", a.abbreviation()));
        let highest = feature.highest.map(|highest| format!("up to {highest}"));
        let mut parts = vec![listed(scores.chain(highest), ", ")];
        parts.extend(feature.effect.iter().map(|effect| describer.effect(effect)));
        parts.extend(feature.shared.then(|| "allies nearby can share it".to_owned()));
        parts.extend(
            feature
                .handles_like
                .iter()
                .map(|like| format!("handles like a {}", like.to_lowercase())),
        );
        parts.extend(feature.waives.iter().map(|drawback| {
            match drawback {
                Drawback::Strength => "armour needs no strength",
                Drawback::Stealth => "no disadvantage on stealth",
                Drawback::Training => "needs no training",
                Drawback::Attunement => "can attune to an item that is meant for others",
            }
            .to_owned()
        }));
        // A `roll` beside a trigger only lets a formula name what that does.
        let is_echo = feature.roll.is_some()
            && feature.bare_roll().is_none()
            && feature.effect.iter().any(|it| !it.triggers.is_empty());
        if let Some(usable) =
            profile::feature_usable(sheet, grant, &self.grants).filter(|_| !is_echo)
        {
            parts.extend([self.does(&usable), self.user_of(&usable).usage(&usable)]);
        }
        parts.extend(feature.switch.iter().map(|effect| {
            let time = effect.time.map(|time| format!(" ({time})")).unwrap_or_default();
            listed([format!("when on{time}"), describer.effect(effect)], ": ")
        }));
        let attacks = sheet.amount(grant, &feature.attacks);
        let with =
            feature.attacks_with.map(|kind| format!(" with a {kind} weapon")).unwrap_or_default();
        parts.extend((attacks > 1).then(|| format!("{attacks} attacks an action{with}")));
        let more = sheet.amount(grant, &feature.attunements);
        parts.extend((more > 0).then(|| format!("attunes to {}", counted(more, "more item"))));
        parts.extend(feature.properties.iter().map(|property| format!("a {property} weapon")));
        parts.extend(feature.found.iter().map(|dice| format!("found with {dice}")));
        parts.extend(feature.unattuned.then(|| "needs no attunement".to_owned()));
        parts.extend(self.spells_given(grant));
        parts.extend(self.price(grant));
        parts.push(feature.feats.join(", "));
        parts.extend(
            (!feature.training.is_empty())
                .then(|| format!("training: {}", feature.training.join(", "))),
        );
        parts.extend(feature.slots.iter().map(|_| "spell slots".to_owned()));
        parts.extend(
            (!feature.widens.is_empty())
                .then(|| format!("more spells to choose from: {}", feature.widens.join(", "))),
        );
        let is_news = |(choice, count): &(&Choice, i32)| {
            let is_said = feature.about.is_some()
                && matches!(choice.kind, PickKind::Feat | PickKind::Subclass);
            *count > i32::from(is_said)
        };
        let choices =
            feature.choose.iter().map(|choice| (choice, sheet.amount(grant, &choice.count)));
        parts.extend(choices.filter(is_news).map(|(choice, count)| match choice.kind {
            PickKind::Increase if choice.from.is_empty() => format!("+{count} to scores"),
            PickKind::Increase => format!("+{count} to {}", choice.from.join("/")),
            PickKind::Expertise => format!("expertise in {}", counted(count, "skill")),
            PickKind::Mastery => format!("the mastery of {}", counted(count, "weapon")),
            PickKind::Feat => format!(
                "{} to choose",
                counted(
                    count,
                    match &choice.from[..] {
                        [group] if group != "general" && group != "origin" => group,
                        _ => "feat",
                    }
                )
            ),
            kind => format!("{} to choose", counted(count, kind.name())),
        }));
        parts.push(feature.about.clone().unwrap_or_default());
        parts
    }

    fn spells_given(&self, grant: &Grant) -> Option<String> {
        let (feature, known) = (grant.feature, grant.feature.spells.known_at(grant.level));
        let told = |name: &String| match known.iter().find(|it| it.name == *name) {
            Some(known) => self.describer(Locals::default()).known_spell(known),
            None => name.clone(),
        };
        let names = Vec::from_iter(grant.spells().map(told));
        let numbers = [
            feature.slot.map(|slot| format!("level {slot}")),
            feature.dc.map(|dc| format!("DC {dc}")),
            feature.bonus.map(|bonus| format!("{bonus:+} to hit")),
            feature.at_will.then(|| "at will".to_owned()),
            feature.takes_slot.then(|| "with a slot".to_owned()),
        ];
        let numbers = listed(numbers.into_iter().flatten(), ", ");
        let numbers = if numbers.is_empty() { numbers } else { format!(" ({numbers})") };
        let spells = match (feature.holds_spell, joined(&names)) {
            (Some(0), none) if none.is_empty() => "one cantrip".into(),
            (Some(level), none) if none.is_empty() => format!("one spell of level {level}"),
            (_, spells) => Some(spells).filter(|spells| !spells.is_empty())?,
        };
        let held = grant.item.and_then(MagicItem::spell).map(|spell| {
            self.does(&spells::cast_through(self.sheet, grant, spell, self.spell_usable(spell)))
        });
        Some(listed([format!("casts {spells}{numbers}")].into_iter().chain(held), ": "))
    }

    /// The uses that it has, and what one takes.
    fn price(&self, grant: &Grant) -> Vec<String> {
        let (feature, noun) = (grant.feature, if grant.item.is_some() { "charge" } else { "use" });
        let uses =
            feature.uses.iter().map(|uses| self.sheet.amount(grant, uses)).filter(|uses| *uses > 0);
        let uses = uses.map(|uses| {
            let (all, rest) = (counted(uses, noun), usage::rest_of(self.sheet, grant, uses));
            match (&feature.regains, self.sheet.amount(grant, &feature.short_rest)) {
                (Some(regains), _) if is_never(regains) => format!("{all}, which no rest restores"),
                (Some(regains), _) => format!("{all}, of which a long rest restores {regains}"),
                (None, some @ 1..) if rest == Rest::Long => {
                    format!("{all} a long rest, of which a short rest restores {some}")
                }
                (None, _) => format!("{all} a {rest} rest"),
            }
        });
        let is_amount = feature.activity().is_some_and(|activity| activity.costs_amount);
        let cost = match (feature.slot.filter(|_| !feature.gives_spells()), &feature.counter) {
            (Some(slot), _) => Some(format!("takes a slot of level {slot} or higher")),
            _ if is_amount => Some(format!(
                "costs {} {}",
                feature.activity().map(crate::narrate::prices).unwrap_or_default(),
                feature
                    .counter
                    .clone()
                    .filter(|_| grant.item.is_none())
                    .unwrap_or(format!("{noun}s"))
            )),
            (None, None) => feature.cost.map(|cost| format!("costs {}", counted(cost, noun))),
            (None, Some(_)) if feature.uses.is_some() && feature.cost.is_none() => None,
            (None, Some(_)) if grant.item.is_some() => {
                Some(format!("for {}", counted(feature.cost.unwrap_or(1), noun)))
            }
            (None, Some(counter)) => Some(format!("costs {} {counter}", feature.cost.unwrap_or(1))),
        };
        uses.chain(cost).chain(feature.consumable.then(|| "one use".to_owned())).collect()
    }

    pub(crate) fn item(&self, item: MagicItem) -> Description {
        let (entry, own) = (item.entry, self.sheet.possession(item));
        let mut description = self.feature(&self.sheet.item_grant(item));
        let attunement = match own {
            Some(own) if own.is_attuned => "attuned",
            Some(_) => "not attuned",
            None => "needs attunement",
        };
        let left = own.filter(|_| entry.consumable).map(|own| format!("{} left", own.count));
        let state = left.into_iter().chain(entry.attune.then(|| attunement.to_owned()));
        description.parts.splice(0..0, state);
        if !entry.attune_by.is_empty() {
            description.more.push(format!("attunement: by a {}", entry.attune_by.join(" or ")));
        }
        description.more.extend(
            entry
                .cursed
                .then(|| "cursed: the attunement lasts until the curse is ended".to_owned()),
        );
        if item.base.is_none() && !entry.base.is_empty() {
            description.more.push(format!("made from: {}", entry.base.join(", ").to_lowercase()));
        }
        let kind = match item.is_magic() {
            true => listed(entry.rarity.iter().cloned().chain(["magic item".into()]), " "),
            false => "gear".into(),
        };
        Description { name: item.to_string(), kind, ..description }
    }

    /// A condition, or an effect that anyone can switch on.
    fn switch(&self, entry: &'static Entry<Feature>, kind: &str) -> Description {
        let switch = Switch::of_feature(&entry.name, entry);
        let describer = Describer::new(&self.alone.combat, self.alone.own, Locals::default());
        let included =
            Vec::from_iter(switch.includes.iter().map(|condition| condition.to_string()));
        let parts = vec![
            describer.effect(switch.effect),
            if included.is_empty() { String::new() } else { format!("also {}", joined(&included)) },
            if switch.breaks_concentration { "ends concentration".into() } else { String::new() },
            entry.about.clone().unwrap_or_default(),
        ];
        Description { name: capitalised(&entry.name), kind: kind.into(), parts, more: Vec::new() }
    }

    fn exhaustion(&self) -> Description {
        let levels = self.sheet.book().exhaustion();
        let level = |level: i32| {
            let locals = Locals { class_level: level as i16, ..Locals::default() };
            let describer = Describer::new(&self.alone.combat, self.alone.own, locals);
            let reached = levels.iter().filter(|entry| entry.level <= level);
            let effects = reached.filter_map(|entry| entry.effect.as_ref());
            format!("level {level}: {}", listed(effects.map(|it| describer.effect(it)), "; "))
        };
        let fatal = super::sheet::FATAL_EXHAUSTION;
        let parts = (1..fatal).map(level).chain([format!("level {fatal} kills")]).collect();
        Description { name: "Exhaustion".into(), kind: "condition".into(), parts, more: Vec::new() }
    }

    fn common_action(&self, entry: &'static Entry<Feature>) -> Description {
        let ability = entry.ability.map_or(0, |ability| self.sheet.modifier(ability));
        let locals = Locals::casting(ability, self.sheet.proficiency_bonus());
        let usable = entry
            .activity()
            .map(|does| Usable::new(Name::lower(&entry.name), Kind::Common, does, locals));
        let parts = usable.iter().flat_map(|it| [self.does(it), self.user_of(it).usage(it)]);
        let parts = parts.chain(entry.about.clone()).collect();
        Description { name: entry.name.clone(), kind: "for anyone".into(), parts, more: Vec::new() }
    }

    /// The features of the book with their powers: the sheet's own first, and any other as it would
    /// be at its level.
    fn all_features(&self) -> Vec<Grant> {
        let (sheet, book) = (self.sheet, self.sheet.book());
        let of = |source: &'static str, class: Option<&str>, entry: &'static Entry<Feature>| {
            let class = class.and_then(|class| super::Class::find(class, book.edition).ok());
            let level = sheet.data.level.max(entry.level);
            Grant { class, level, ..grants::grant(sheet, entry, source) }
        };
        let mut all = sheet.features();
        for class in book.classes().iter() {
            all.extend(class.features.iter().map(|it| of(&class.name, Some(&class.name), it)));
        }
        for subclass in book.subclasses().iter() {
            all.extend(
                subclass.features.iter().map(|it| of(&subclass.name, Some(&subclass.class), it)),
            );
        }
        for species in book.species().iter() {
            all.extend(species.features.iter().map(|it| of(&species.name, None, it)));
        }
        all.extend(book.feats().iter().map(|feat| {
            let group = if feat.group() == "general" { "feat" } else { feat.group() };
            of(group, feat.class.as_deref(), feat)
        }));
        all.extend(book.backgrounds().iter().map(|it| of("background", None, it)));
        all.extend(book.masteries().iter().map(|it| of("weapon mastery", None, it)));
        all.into_iter().flat_map(Grant::with_powers).collect()
    }

    /// Everything but monsters that has a name which is `wanted`. Of features with one name, only
    /// the first.
    pub(crate) fn entries(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<Description> {
        let (sheet, book) = (self.sheet, self.sheet.book());
        let named = |table: &'static crate::rules::Table<Feature>| {
            table.iter().filter(|it| wanted(&it.name))
        };
        let mut found = Vec::<Description>::new();
        for grant in self.all_features().iter().filter(|grant| wanted(grant.name)) {
            found.extend(
                found.iter().all(|other| other.name != grant.name).then(|| self.feature(grant)),
            );
        }
        found.extend(
            book.spells().iter().filter(|it| wanted(&it.name)).map(|it| self.spell_in_full(it)),
        );
        found.extend(named(book.conditions()).map(|entry| self.switch(entry, "condition")));
        found.extend(wanted(Condition::Exhaustion.name()).then(|| self.exhaustion()));
        found.extend(named(book.actions()).map(|entry| self.common_action(entry)));
        // These stand in for a spell, a feature or an action where that is not at hand.
        let is_new =
            |entry: &&Entry<Feature>| found.iter().all(|it| !Name::of(&it.name).is(&entry.name));
        let effects = Vec::from_iter(named(book.effects()).filter(is_new));
        found.extend(effects.into_iter().map(|entry| self.switch(entry, "effect")));
        found.extend(named(book.items()).map(|entry| {
            let owned = sheet.items().map(|(_, item)| item).find(|it| it.entry.name == entry.name);
            self.item(owned.unwrap_or(MagicItem { entry, base: None }))
        }));
        use PickKind::{Armour, Species, Subclass, Weapon};
        for pick in [Weapon, Armour, Species, Subclass]
            .into_iter()
            .flat_map(|it| catalogue::all_of(sheet, it))
        {
            found.extend(wanted(&pick.name).then(|| Description {
                kind: pick.kind.to_string(),
                parts: vec![self.numbers(&pick)],
                name: pick.name,
                more: Vec::new(),
            }));
        }
        found
    }
}

/// The phrases in which `new` differs from `old`, if only some words do.
fn news(old: &str, new: &str) -> String {
    let (old, words) = (Vec::from_iter(old.split(' ')), Vec::from_iter(new.split(' ')));
    if old.len() != words.len() {
        let known = old.join(" ");
        return listed(
            new.split([';', ':']).map(|it| it.trim().to_owned()).filter(|it| !known.contains(it)),
            "; ",
        );
    }
    let is_link = |word: &str| ["or", "and", "if", "as", "until"].contains(&word);
    let is_last = |word: &str| word.ends_with([',', ';', ':', ')']);
    let mut phrases = Vec::<String>::new();
    let places = Vec::from_iter(0..words.len());
    for phrase in places
        .chunk_by(|at, next| !is_last(words[*at]) && !is_link(words[*at]) && !is_link(words[*next]))
    {
        let text = Vec::from_iter(phrase.iter().map(|at| words[*at])).join(" ");
        let text = text.trim_matches([',', ';', ':', '(', ')']).to_owned();
        let is_new = phrase.iter().any(|at| old[*at] != words[*at]) && !phrases.contains(&text);
        phrases.extend(is_new.then_some(text));
    }
    let is_cut = |phrase: &String| phrase.contains(['(', ')']);
    if phrases.iter().any(is_cut) { new.to_owned() } else { phrases.join(", ") }
}

/// With a small first letter, unless its first word is an abbreviation.
fn run_in(sentence: &str) -> String {
    let (sentence, mut letters) = (sentence.trim_end_matches('.'), sentence.chars());
    match (letters.next(), letters.next()) {
        (Some(first), Some(second)) if second.is_lowercase() || first == 'A' && second == ' ' => {
            first.to_lowercase().chain(sentence.chars().skip(1)).collect()
        }
        _ => sentence.to_owned(),
    }
}
