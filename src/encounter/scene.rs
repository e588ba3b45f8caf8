//! Makes a combat of what the files hold, and says what must change in them afterwards.

use super::{Fight, Fighter, Foe, Participant, Turn};
use crate::character::{Character, KeptEffect};
use crate::combat::{Combat, Combatant, Id, Profile, Side};
use crate::rules::{Name, RulesYear, book, formula_name};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Who {
    /// By the exact name of its sheet.
    Character(String),
    /// By its name in the fight.
    Foe(String),
    /// One of the book that is in no fight. Nothing is kept of it.
    Monster(String, RulesYear),
}

/// The saved characters and the fight.
pub(crate) trait World {
    fn fight(&self) -> &Fight;

    fn sheets(&self) -> &[Character];

    fn sheet(&self, name: &str) -> Option<&Character> {
        self.sheets().iter().find(|sheet| sheet.name() == name)
    }

    fn profile_of(&self, sheet: &Character) -> Profile;
}

pub(crate) struct Scene {
    pub combat: Combat,
    /// Its order counts once `arrange` is called.
    pub fight: Fight,
    /// Who each combatant is, unless it is a bare armour class.
    roles: Vec<Option<Who>>,
    /// Each combatant as its file has it.
    loaded: Vec<Combatant>,
    /// Whether members join the order only as they are named.
    is_narrow: bool,
}

/// The fight, and the sheets that have changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Files {
    pub fight: Fight,
    pub sheets: Vec<Character>,
}

impl Who {
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Character(name) | Self::Foe(name) | Self::Monster(name, _) => name,
        }
    }
}

impl Participant {
    pub(crate) fn who(&self) -> Who {
        match &self.fighter {
            Fighter::Character(name) => Who::Character(name.clone()),
            Fighter::Monster(_) => Who::Foe(self.name.clone()),
        }
    }
}

impl Scene {
    fn empty(world: &dyn World) -> Self {
        Self {
            combat: Combat::default(),
            fight: world.fight().clone(),
            roles: Vec::new(),
            loaded: Vec::new(),
            is_narrow: false,
        }
    }

    /// With only whoever has the turn, for odds. Others come in as they are named.
    pub(crate) fn narrow(world: &dyn World) -> Self {
        let mut scene = Self { is_narrow: true, ..Self::empty(world) };
        if let Some((actor, now)) = world.fight().whose_turn().zip(world.fight().now.as_ref()) {
            let actor = scene.enter(world, &actor.who());
            scene.combat.set_order([actor], now.round, Some(0));
        }
        scene
    }

    /// With the members of the fight, and everyone whose effects may hang on another.
    pub(crate) fn whole(world: &dyn World) -> Self {
        let mut scene = Self::empty(world);
        let tied = world.sheets().iter().filter(|sheet| {
            sheet.state.effects.iter().any(|effect| effect.others().next().is_some())
        });
        for who in world
            .fight()
            .members
            .iter()
            .map(Participant::who)
            .chain(tied.map(|sheet| Who::Character(sheet.name().to_owned())))
        {
            scene.add(world, &who);
        }
        scene.load(world);
        scene.arrange();
        scene
    }

    pub(crate) fn enter(&mut self, world: &dyn World, who: &Who) -> Id {
        let is_new = self.id_of(who).is_none();
        let id = self.add(world, who);
        self.load(world);
        if is_new && self.is_narrow && self.combat.whose_turn().is_some() {
            self.arrange();
        }
        id
    }

    /// No one, or a bare armour class.
    pub(crate) fn nobody(&mut self, armour: Option<i64>) -> Id {
        let armour = armour.map(crate::rules::Number::held);
        let id = self.combat.add(Profile::dummy(armour, book(RulesYear::default())), Side::Foes);
        self.roles.push(None);
        self.loaded.push(self.combat[id].clone());
        id
    }

    pub(crate) fn id_of(&self, who: &Who) -> Option<Id> {
        self.combat.ids().find(|id| self.role(*id) == Some(who))
    }

    pub(crate) fn role(&self, id: Id) -> Option<&Who> {
        self.roles.get(id.index())?.as_ref()
    }

    /// Whether what happens to it is saved.
    pub(crate) fn is_kept(&self, id: Id) -> bool {
        matches!(self.role(id), Some(Who::Character(_) | Who::Foe(_)))
    }

    pub(crate) fn member(&self, id: Id) -> Option<&Participant> {
        member_of(&self.fight, self.role(id)?)
    }

    fn add(&mut self, world: &dyn World, who: &Who) -> Id {
        if let Some(id) = self.id_of(who) {
            return id;
        }
        let (name, profile, is_friend) = match who {
            Who::Character(name) => {
                (name, world.sheet(name).map(|sheet| world.profile_of(sheet)), true)
            }
            Who::Foe(name) => (
                name,
                self.foe(name).map(|foe| foe.profile(name)),
                self.foe(name).is_some_and(|foe| foe.is_ally),
            ),
            Who::Monster(name, edition) => {
                let (book, called) = (book(*edition), Name::of(&formula_name(name)));
                (
                    name,
                    book.monsters().get(name).map(|monster| Profile {
                        is_generic: true,
                        ..Profile::of_monster(called, monster, book)
                    }),
                    false,
                )
            }
        };
        // One who is gone keeps its place, so that the effects which name it stay as they are.
        let is_missing = profile.is_none();
        let profile = profile.unwrap_or_else(|| Profile {
            name: Name::of(name),
            ..Profile::dummy(None, book(RulesYear::default()))
        });
        let id = self.combat.add(profile, if is_friend { Side::Party } else { Side::Foes });
        if is_missing {
            self.combat[id].health.hp = 0;
        }
        self.roles.push(Some(who.clone()));
        id
    }

    fn foe(&self, name: &str) -> Option<&Foe> {
        self.fight.member(name)?.foe()
    }

    /// The one that a file means by a name.
    fn named(&self, name: &str) -> Who {
        if self.foe(name).is_some() {
            Who::Foe(name.to_owned())
        } else {
            Who::Character(name.to_owned())
        }
    }

    /// Gives each combatant that has been added its state, which may bring in more.
    fn load(&mut self, world: &dyn World) {
        while let Some(id) = self.combat.ids().nth(self.loaded.len()) {
            let member = self.member(id).cloned();
            let foe = member.as_ref().and_then(Participant::foe);
            let sheet = if let Some(Who::Character(name)) = self.role(id) {
                world.sheet(name)
            } else {
                None
            };
            let (effects, held) = foe
                .map(|foe| (&foe.effects, &foe.concentration))
                .or(sheet.map(|sheet| (&sheet.state.effects, &sheet.state.concentration)))
                .unzip();
            let timers = held.into_iter().flatten().flat_map(|held| &held.timer);
            let others = effects
                .into_iter()
                .flat_map(|all| all.iter())
                .flat_map(KeptEffect::others)
                .chain(timers.flat_map(|timer| &timer.whose));
            let others =
                Vec::from_iter(others.map(|name| (name, self.add(world, &self.named(name)))));
            let find =
                |name: &str| others.iter().find(|(other, _)| *other == name).map(|(_, id)| *id);
            foe.into_iter().for_each(|foe| foe.restore(&mut self.combat, id, &find));
            sheet.into_iter().for_each(|sheet| sheet.restore(&mut self.combat, id, &find));
            self.loaded.push(self.combat[id].clone());
            member.iter().for_each(|member| self.load_member(id, member));
        }
    }

    fn load_member(&mut self, id: Id, member: &Participant) {
        self.combat[id].taken = member.taken;
        self.combat.used_once.extend(member.used_once.iter().map(|name| (id, Name::of(name))));
        // A timer that goes by someone who has left goes by its bearer from then on.
        let anchored = |mut timer: crate::combat::Timer, scene: &Self| {
            timer.whose = if scene.member(timer.whose).is_some() { timer.whose } else { id };
            timer
        };
        for mut effect in std::mem::take(&mut self.combat[id].effects) {
            effect.timer = effect.timer.map(|timer| anchored(timer, self));
            self.combat.restore_effect(id, effect);
        }
        if let Some(mut held) = self.combat[id].concentration {
            held.timer = held.timer.map(|timer| anchored(timer, self));
            self.combat.restore_concentration(id, held);
        }
    }

    /// Gives the combat the order that the fight has.
    pub(crate) fn arrange(&mut self) {
        let order = self
            .fight
            .round_order()
            .into_iter()
            .filter_map(|member| Some((self.id_of(&member.who())?, member.initiative)));
        let order = Vec::from_iter(order);
        order.iter().for_each(|(id, initiative)| {
            self.combat[*id].initiative = initiative.unwrap_or(i32::MIN)
        });
        let acting = self.fight.whose_turn().and_then(|actor| self.id_of(&actor.who()));
        let position = order.iter().position(|(id, _)| Some(*id) == acting);
        let round =
            self.fight.now.as_ref().map_or(0, |now| now.round - i32::from(position.is_none()));
        self.combat.set_order(order.into_iter().map(|(id, _)| id), round, position);
    }

    /// Changes the members or their initiative, while whoever has acted in this round still has.
    pub(crate) fn rearrange(&mut self, change: impl FnOnce(&mut Fight)) {
        let (turn, order) = (self.combat.turn, self.combat.order().iter());
        let names = Vec::from_iter(
            order.map(|id| self.member(*id).map(|member| member.name.clone()).unwrap_or_default()),
        );
        if let Some(position) = turn.position {
            self.fight.now = Some(Turn { round: turn.round, turn: names[position].clone() });
        }
        // Play may have moved a member.
        let (lowest, highest) = Participant::INITIATIVE.into_inner();
        for (id, name) in self.combat.order().iter().zip(&names).filter(|_| !self.is_narrow) {
            let count = self.fight.member_mut(name).and_then(|member| member.initiative.as_mut());
            count
                .into_iter()
                .for_each(|it| *it = self.combat[*id].initiative.clamp(lowest, highest));
        }
        let was = self.fight.now.clone();
        change(&mut self.fight);
        let goes_on = self.fight.now == was;
        self.fight.note_acted(|name| {
            Some(
                names.iter().position(|other| other == name)?
                    < turn.position.filter(|_| goes_on)?,
            )
        });
        self.arrange();
    }

    /// What the files should hold now.
    pub(crate) fn files(&mut self, world: &dyn World) -> Files {
        self.rearrange(|_| {});
        let (combat, mut sheets) = (&self.combat, Vec::new());
        let is_under_way = self.fight.now.is_some();
        for (id, who) in combat.ids().filter_map(|id| Some((id, self.roles[id.index()].as_ref()?)))
        {
            let has_changed = combat[id] != self.loaded[id.index()];
            if let Some(member) = self.fight.members.iter_mut().find(|member| member.who() == *who)
            {
                let used = combat.used_once.iter().filter(|(user, _)| *user == id && is_under_way);
                member.used_once = used.map(|(_, name)| name.to_string()).collect();
                member.taken = if is_under_way { combat[id].taken } else { Default::default() };

                if let (Fighter::Monster(foe), true) = (&mut member.fighter, has_changed) {
                    foe.keep(combat, id);
                }
            }
            if let (Who::Character(name), true) = (who, has_changed)
                && let Some(before) = world.sheet(name)
            {
                let mut sheet = before.clone();
                sheet.keep(combat, id);
                sheets.extend((sheet != *before).then_some(sheet));
            }
        }
        Files { fight: self.fight.clone(), sheets }
    }
}

fn member_of<'f>(fight: &'f Fight, who: &Who) -> Option<&'f Participant> {
    match who {
        Who::Character(name) => fight.member_for(name),
        Who::Foe(name) => fight.member(name),
        Who::Monster(..) => None,
    }
}
