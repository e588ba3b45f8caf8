//! Shapes and borrowed bodies: whose numbers a creature has, and whose hit points it loses.

use std::sync::Arc;

use super::{ActiveEffect, Combat, Id, Kind, Nature, Profile};
use crate::rules::{Effect, Name, Quality, TargetKind};

impl Combat {
    /// Lets `who` take the shape of a beast of the book under `effect`.
    pub(crate) fn learn_form(&mut self, who: Id, beast: Name, effect: &Effect) {
        let book = self.own_profile(who).book;
        if let (Some(monster), None) = (book.monsters().get(beast.text()), self.form(who, beast)) {
            self.add_form(who, Profile::of_monster(beast, monster, book), effect);
        }
    }

    /// Makes ready the shape that an effect gives to `who`, and returns the name of that.
    pub(crate) fn prepare_form(&mut self, who: Id, active: &ActiveEffect) -> Option<Name> {
        if !active.effect.is(Quality::InBody) {
            self.learn_form(who, active.locals.choice?, active.effect);
            return active.locals.choice;
        }
        let mut body =
            self.own_profile(active.marked.filter(|host| !self.is_dummy(*host))?).clone();
        if body.nature == Nature::Character {
            // What a host has learnt stays with its soul.
            body.usables
                .retain(|it| matches!(it.kind, Kind::AttackAction | Kind::Weapon | Kind::Common));
            body.passives.retain(|it| !body.class_features.contains(&it.name));
            body.switches.clear();
        }
        body.passives.retain(|it| !it.effect.kinds.has(TargetKind::Hitpoints));
        let name = body.name;
        if self.form(who, name).is_none() {
            self.add_form(who, body, active.effect);
        }
        Some(name)
    }

    fn add_form(&mut self, who: Id, form: Profile, effect: &Effect) {
        let form = Profile { form_of: Some(who), ..self.own_profile(who).shaped_as(form, effect) };
        Arc::make_mut(&mut self.profiles).push(form);
    }

    pub(super) fn form(&self, who: Id, name: Name) -> Option<usize> {
        self.profiles
            .iter()
            .position(|profile| profile.form_of == Some(who) && profile.name == name)
    }

    /// The one who takes its wounds: itself, unless it possesses another.
    #[inline]
    pub(crate) fn body_of(&self, who: Id) -> Id {
        if !self[who].derived.qualities.has(Quality::InBody) {
            return who;
        }
        let mut worn = self[who].effects.iter().filter(|one| one.effect.is(Quality::InBody));
        let is_whole = |host: &Id| {
            !self.is_dummy(*host) && !self[*host].derived.qualities.has(Quality::InBody)
        };
        worn.find_map(|one| one.marked.filter(is_whole)).unwrap_or(who)
    }

    /// The hit points of its present shape or body.
    #[inline]
    pub(super) fn present_hp(&self, who: Id) -> i32 {
        let body = &self[self.body_of(who)];
        body.borrowed_shape().map_or(body.health.hp, |shape| shape.locals.amount)
    }

    /// The maximum of its present shape or body.
    #[inline]
    pub(super) fn present_max_hp(&self, who: Id) -> i32 {
        let body = self.body_of(who);
        match self[body].borrowed_shape() {
            Some(_) => self.profile(body).hit_points.start,
            None => self[body].derived.max_hp,
        }
    }
}
