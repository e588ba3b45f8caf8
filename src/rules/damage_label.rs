//! What a label in a formula says of its damage.

use super::{DamageType, Tags, Trait};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DamageLabel {
    pub kind: Option<DamageType>,
    /// Whether it is magical, silvered or adamantine.
    pub properties: Tags,
}

impl DamageLabel {
    /// Reads `fire` or `magical slashing`. Any other word makes the label a mere remark.
    pub(crate) fn read(label: &str) -> Option<Self> {
        let (mut kind, mut properties) = (None, Tags::default());
        for word in label.split([' ', ',']).filter(|word| !word.is_empty()) {
            match (DamageType::lookup(word), Trait::lookup(word)) {
                (Some(named), _) if kind.is_none() => kind = Some(named),
                (_, Some(Trait::Magic)) => properties |= Trait::Magical,
                (_, Some(property @ (Trait::Magical | Trait::Silvered | Trait::Adamantine))) => {
                    properties |= property
                }
                _ if ["damage", "nonmagical"].contains(&&*word.to_lowercase()) => {}
                _ => return None,
            }
        }
        (kind.is_some() || !properties.is_empty()).then_some(Self { kind, properties })
    }
}
