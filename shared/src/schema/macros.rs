//! Macros that declare a type and its description in one place.

/// Declares structs with their descriptions.
///
/// A field reads `name: Type = default => QUANTITY`. One with no default must be given in files.
/// Doc comments become the inspector's tooltips and the reference page. The calling crate depends on `serde`.
///
/// ```
/// use tickloft_shared::schema::units::SPIN;
///
/// tickloft_shared::record! {
///     /// Turns for ever.
///     pub struct Spin {
///         /// How fast it turns.
///         rate: f32 = 90.0 => SPIN,
///     }
/// }
/// assert_eq!(Spin::default().rate, 90.0);
/// ```
#[macro_export]
macro_rules! record {
    ($(
        $(#[doc = $doc:literal])*
        $(#[derive($($derive:ident),*)])?
        pub struct $name:ident {$(
            $(#[doc = $field_doc:literal])*
            $field:ident: $ty:ty $(= $default:expr)? $(=> $quantity:expr)?,
        )*}
    )*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq, ::serde::Serialize, ::serde::Deserialize $($(, $derive)*)?)]
        pub struct $name {$(
            $(#[doc = $field_doc])*
            pub $field: $ty,
        )*}

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::__field!(blank $ty $(, $default)?),)* }
            }
        }

        impl $crate::schema::DescribedRecord for $name {
            const RECORD: $crate::schema::Record = $crate::schema::Record {
                name: stringify!($name),
                doc: concat!($($doc),*),
                fields: Self::FIELDS_AND_ENABLED.split_at(Self::FIELDS_AND_ENABLED.len() - 1).0,
            };
            const FIELDS_AND_ENABLED: &'static [$crate::schema::Field] = &[
                $($crate::__field!(describe $field [$($field_doc)*] $ty, [$($default)?] [$($quantity)?]),)*
                $crate::schema::ENABLED,
            ];
        }

        impl $crate::schema::Described for $name {
            const TYPE: $crate::schema::Type =
                $crate::schema::Type::Record(&<Self as $crate::schema::DescribedRecord>::RECORD);

            fn blank() -> Self {
                Self::default()
            }

            fn to_value(&self) -> $crate::schema::Value {
                $crate::schema::Value::Record($crate::schema::Fields(vec![$(
                    (stringify!($field).to_owned(), $crate::schema::Described::to_value(&self.$field)),
                )*]))
            }

            fn lower(
                value: &$crate::schema::Value,
                _names: &mut dyn $crate::schema::Resolve,
            ) -> Result<Self, String> {
                let _fields = value.as_fields().ok_or(concat!("expected ", stringify!($name)))?;
                Ok(Self { $($field: $crate::__field!(lower _fields _names $field $(, $default)?),)* })
            }

            fn visit(
                &self,
                _: &'static str,
                _: &$crate::schema::Quantity,
                _visitor: &mut dyn $crate::schema::Visit,
            ) {
                $($crate::__field!(visit _visitor $field, &self.$field $(, $quantity)?);)*
            }

            #[inline]
            fn word(&self, mut _place: u16) -> $crate::Word {
                $(if $crate::schema::has_word::<$ty>(&mut _place) {
                    return $crate::schema::Described::word(&self.$field, _place);
                })*
                $crate::Word::default()
            }

            #[inline]
            fn set_word(&mut self, mut _place: u16, _word: $crate::Word, _wide_sets: &[$crate::ids::Tags]) {
                $(if $crate::schema::has_word::<$ty>(&mut _place) {
                    return $crate::schema::Described::set_word(&mut self.$field, _place, _word, _wide_sets);
                })*
            }

            #[inline]
            fn copy_words(&mut self, _from: &Self) {
                $($crate::schema::Described::copy_words(&mut self.$field, &_from.$field);)*
            }
        }
    )*};
}

/// Declares enums with their descriptions. A variant may have fields, written as in [`record!`].
/// The first variant is the enum's `Default`.
#[macro_export]
macro_rules! choice {
    ($(
        $(#[doc = $doc:literal])*
        $(#[derive($($derive:ident),*)])?
        $(#[baked_lists = $baked_lists:literal])?
        pub enum $name:ident {$(
            $(#[doc = $variant_doc:literal])*
            $variant:ident $({$(
                $(#[doc = $field_doc:literal])*
                $field:ident: $ty:ty $(= $default:expr)? $(=> $quantity:expr)?,
            )*})?,
        )*}
    )*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq, ::serde::Serialize, ::serde::Deserialize $($(, $derive)*)?)]
        pub enum $name {$(
            $(#[doc = $variant_doc])*
            $variant $({$($(#[doc = $field_doc])* $field: $ty,)*})?,
        )*}

        impl $name {
            /// Each variant with its defaults.
            const BLANK_VARIANTS: &'static [fn() -> Self] =
                &[$(|| Self::$variant $({ $($field: $crate::__field!(blank $ty $(, $default)?),)* })?,)*];
        }

        impl Default for $name {
            fn default() -> Self {
                Self::BLANK_VARIANTS[0]()
            }
        }

        impl $crate::schema::Described for $name {
            const TYPE: $crate::schema::Type = $crate::schema::Type::Choice(&$crate::schema::Choice {
                name: stringify!($name),
                doc: concat!($($doc),*),
                variants: &[$($crate::schema::Record {
                    name: stringify!($variant),
                    doc: concat!($($variant_doc),*),
                    fields: &[$($(
                        $crate::__field!(describe $field [$($field_doc)*] $ty, [$($default)?] [$($quantity)?]),
                    )*)?],
                },)*],
                has_baked_lists: $crate::__field!(flag $($baked_lists)?),
            });

            fn blank() -> Self {
                Self::default()
            }

            fn to_value(&self) -> $crate::schema::Value {
                match self {$(
                    Self::$variant $({ $($field,)* })? => $crate::schema::Value::Variant(
                        stringify!($variant).to_owned(),
                        $crate::schema::Fields(vec![$($(
                            (stringify!($field).to_owned(), $crate::schema::Described::to_value($field)),
                        )*)?]),
                    ),
                )*}
            }

            fn lower(
                value: &$crate::schema::Value,
                _names: &mut dyn $crate::schema::Resolve,
            ) -> Result<Self, String> {
                let $crate::schema::Value::Variant(variant, _fields) = value else {
                    return Err(concat!("expected a kind of ", stringify!($name)).into());
                };
                match variant.as_str() {
                    $(stringify!($variant) => Ok(Self::$variant $({
                        $($field: $crate::__field!(lower _fields _names $field $(, $default)?),)*
                    })?),)*
                    other => Err(format!("`{other}` is no kind of {}", stringify!($name))),
                }
            }

            fn visit(
                &self,
                _: &'static str,
                _: &$crate::schema::Quantity,
                _visitor: &mut dyn $crate::schema::Visit,
            ) {
                match self {$(
                    Self::$variant $({ $($field,)* })? => {
                        $($($crate::__field!(visit _visitor $field, $field $(, $quantity)?);)*)?
                    }
                )*}
            }

            #[inline]
            #[allow(irrefutable_let_patterns)]
            fn word(&self, place: u16) -> $crate::Word {
                let Some(mut _place) = place.checked_sub(1) else {
                    let variant = [$(matches!(self, Self::$variant { .. }),)*].iter().position(|&is| is);
                    return $crate::Word::number(variant.unwrap_or(0) as f64);
                };
                $($($(if $crate::schema::has_word::<$ty>(&mut _place) {
                    if let Self::$variant { $field, .. } = self {
                        return $crate::schema::Described::word($field, _place);
                    }
                    return <$ty as $crate::schema::Described>::word(&$crate::__field!(blank $ty $(, $default)?), _place);
                })*)?)*
                $crate::Word::default()
            }

            #[inline]
            #[allow(irrefutable_let_patterns)]
            fn set_word(&mut self, place: u16, word: $crate::Word, _wide_sets: &[$crate::ids::Tags]) {
                if let Some(mut _place) = place.checked_sub(1) {
                    $($($(if $crate::schema::has_word::<$ty>(&mut _place) {
                        if let Self::$variant { $field, .. } = self {
                            $crate::schema::Described::set_word($field, _place, word, _wide_sets);
                        }
                        return;
                    })*)?)*
                } else if $crate::schema::Described::word(self, 0) != word {
                    *self = Self::BLANK_VARIANTS.get(word.as_number() as usize).unwrap_or(&Self::BLANK_VARIANTS[0])();
                }
            }

            #[inline]
            fn copy_words(&mut self, from: &Self) {
                if <Self as $crate::schema::Described>::WORDS == 0 {
                    return;
                }
                // Baked lists are left empty, since a copy would allocate.
                *self = match from {$(
                    Self::$variant $({ $($field,)* })? => Self::$variant $({$($field: {
                        let mut copy = <$ty as $crate::schema::Described>::blank();
                        $crate::schema::Described::copy_words(&mut copy, $field);
                        copy
                    },)*})?,
                )*};
            }
        }
    )*};
}

/// The parts of a field that [`record!`] and [`choice!`] share.
#[doc(hidden)]
#[macro_export]
macro_rules! __field {
    (blank $ty:ty) => { <$ty as $crate::schema::Described>::blank() };
    (blank $ty:ty, $default:expr) => { $default };
    (flag) => { false };
    (flag $flag:literal) => { $flag };
    (quantity) => { $crate::schema::Quantity::ANY };
    (quantity $quantity:expr) => { $quantity };
    (default $ty:ty) => { None };
    (default $ty:ty, $default:expr) => { Some(|| <$ty as $crate::schema::Described>::to_value(&$default)) };
    (describe $field:ident [$($doc:literal)*] $ty:ty, [$($default:expr)?] [$($quantity:expr)?]) => {
        $crate::schema::Field {
            name: stringify!($field),
            doc: concat!($($doc),*),
            ty: <$ty as $crate::schema::Described>::TYPE,
            quantity: $crate::__field!(quantity $($quantity)?),
            default: $crate::__field!(default $ty $(, $default)?),
        }
    };
    (lower $fields:ident $names:ident $field:ident) => {
        $crate::schema::lower_field($fields, stringify!($field), None, $names)?
    };
    (lower $fields:ident $names:ident $field:ident, $default:expr) => {
        $crate::schema::lower_field($fields, stringify!($field), Some($default), $names)?
    };
    (visit $visitor:ident $field:ident, $value:expr $(, $quantity:expr)?) => {
        $crate::schema::Described::visit(
            $value,
            stringify!($field),
            &$crate::__field!(quantity $($quantity)?),
            $visitor,
        )
    };
}
