//! What a library's users can name: features, items, fields, variants, methods and trait impls.

use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Fields, ImplItem, Item, ItemImpl, Token, Visibility};

use super::Facts;
use super::source::{Name, Workspace, has, heading, imports, manifest};

/// An item under a name that users can write.
struct Export {
    path: String,
    /// `None` for another project's.
    defined: Option<Name>,
    /// The `#[cfg]` attributes on the way to it.
    conditions: Vec<Attribute>,
}

pub(super) fn facts(workspace: &Workspace, libraries: &[&str]) -> Facts {
    let (mut facts, mut exports) = (Facts::new(), Vec::new());
    for library in libraries {
        let (path, manifest) = (format!("onceward_{library}"), manifest(library));
        let features = manifest.get("features").and_then(toml::Value::as_table);
        // As with SQL functions, a name that starts with an underscore is private.
        for (feature, members) in features.into_iter().flatten().filter(|it| !it.0.starts_with('_'))
        {
            facts.insert(match feature.as_str() {
                "default" => format!("{path}  default features {members}"),
                _ => format!("{path}  feature {feature}"),
            });
        }
        let defined = Some(vec![library.to_string()]);
        collect(workspace, Export { path, defined, conditions: Vec::new() }, &mut exports);
    }
    for Export { path, defined, conditions } in &exports {
        let lines = match defined {
            None => vec![line(quote!(#(#conditions)* use it;)).replace("use it", "re-export")],
            Some(name) => {
                let mut lines = describe(workspace.definition(name).unwrap(), conditions);
                lines.extend(implementations(workspace, name, &exports));
                lines
            }
        };
        facts.extend(lines.iter().map(|line| format!("{path}  {line}")));
    }
    facts
}

/// Adds `export` or, if it is a module, all that is public in it.
fn collect(workspace: &Workspace, export: Export, exports: &mut Vec<Export>) {
    let Some((module, items)) =
        export.defined.as_ref().and_then(|name| workspace.modules.get_key_value(name))
    else {
        return exports.push(export);
    };
    for item in items {
        let (names, attributes) = match (item, heading(item)) {
            (Item::Use(it), _) if is_public(&it.vis, &it.attrs) => (imports(&it.tree), &*it.attrs),
            (_, Some((name, visibility, attributes))) if is_public(visibility, attributes) => {
                (vec![(name.to_string(), vec![name.to_string()])], attributes)
            }
            _ => continue,
        };
        for (name, source) in names {
            assert_ne!(name, "*", "{} must re-export by name", export.path);
            let own = attributes.iter().filter(|it| it.path().is_ident("cfg"));
            let inner = Export {
                path: format!("{}::{name}", export.path),
                defined: workspace.resolve(module, &source),
                conditions: export.conditions.iter().chain(own).cloned().collect(),
            };
            collect(workspace, inner, exports);
        }
    }
}

fn describe(item: &Item, conditions: &[Attribute]) -> Vec<String> {
    let (name, _, attributes) = heading(item).unwrap();
    let (mut lines, mut item) = (derives(attributes), item.clone());
    let mut declare = |tokens| lines.push(line(quote!(#(#conditions)* #tokens)));
    match &mut item {
        Item::Struct(it) => {
            let (public, private): (Vec<_>, Vec<_>) =
                it.fields.iter().cloned().partition(|field| is_public(&field.vis, &field.attrs));
            // Where users can write every field, a new one breaks them, so all share a line.
            if private.is_empty() && !has(attributes, "non_exhaustive") {
                declare(it.to_token_stream());
            } else {
                it.fields = Fields::Unit;
                declare(it.to_token_stream());
                for field in public {
                    let (name, kind) = (field.ident.expect("a name"), field.ty);
                    let alias = line(quote!(type #name = #kind;));
                    lines.push(alias.replacen("type", "field", 1).replacen(" =", ":", 1));
                }
            }
        }
        Item::Enum(it) if has(attributes, "non_exhaustive") => {
            let variants = std::mem::take(&mut it.variants);
            declare(it.to_token_stream());
            let visible = variants.iter().filter(|it| !has(&it.attrs, "doc (hidden)"));
            lines.extend(visible.map(|variant| line(quote!(enum #name { #variant }))));
        }
        other => declare(other.to_token_stream()),
    }
    lines
}

fn derives(attributes: &[Attribute]) -> Vec<String> {
    let list = Punctuated::<syn::Path, Token![,]>::parse_terminated;
    (attributes.iter().filter(|it| it.path().is_ident("derive")))
        .flat_map(|it| it.parse_args_with(list).unwrap())
        .map(|path| format!("derive {}", path.segments.last().unwrap().ident))
        .collect()
}

/// The public methods and the traits of a type, or the implementors of a trait.
fn implementations(workspace: &Workspace, subject: &Name, exports: &[Export]) -> Vec<String> {
    let mut lines = Vec::new();
    for (module, items) in &workspace.modules {
        let resolve = |path: &syn::Path| {
            let path: Name = path.segments.iter().map(|it| it.ident.to_string()).collect();
            workspace.resolve(module, &path)
        };
        for item in items {
            let Item::Impl(block) = item else { continue };
            let of_trait = block.trait_.as_ref().and_then(|(_, path, _)| resolve(path));
            let for_type = match &*block.self_ty {
                syn::Type::Path(it) => resolve(&it.path),
                _ => None,
            };
            let ours = [of_trait, for_type];
            let is_exported = |name| exports.iter().any(|it| it.defined.as_ref() == Some(name));
            if ours.iter().flatten().any(|name| name == subject)
                && ours.iter().flatten().all(is_exported)
                && !has(&block.attrs, "doc (hidden)")
                && !has(&block.attrs, "cfg (test)")
            {
                lines.extend(members(block));
            }
        }
    }
    lines
}

fn members(block: &ItemImpl) -> Vec<String> {
    let with = |items| line(ItemImpl { items, ..block.clone() });
    if block.trait_.is_some() {
        let types = block.items.iter().filter(|it| matches!(it, ImplItem::Type(_)));
        return vec![with(types.cloned().collect())];
    }
    let public = block.items.iter().filter(|item| match item {
        ImplItem::Fn(it) => is_public(&it.vis, &it.attrs),
        ImplItem::Const(it) => is_public(&it.vis, &it.attrs),
        _ => false,
    });
    public.map(|item| with(vec![item.clone()])).collect()
}

fn is_public(visibility: &Visibility, attributes: &[Attribute]) -> bool {
    matches!(visibility, Visibility::Public(_)) && !has(attributes, "doc (hidden)")
}

/// An item on one line, without what its users cannot see.
fn line(item: impl ToTokens) -> String {
    let mut file: syn::File = syn::parse2(item.to_token_stream()).unwrap();
    Outside.visit_file_mut(&mut file);
    let text = prettyplease::unparse(&file).split_whitespace().collect::<Vec<_>>().join(" ");
    let joints = [("( ", "("), (", )", ")"), ("< ", "<"), (", >", ">"), (", {}", ""), (" {}", "")];
    let joints = joints.into_iter().chain([(", }", " }"), (", {", " {"), ("pub ", "")]);
    joints.fold(text, |text, (from, to)| text.replace(from, to)).trim_end_matches(';').to_owned()
}

struct Outside;

impl VisitMut for Outside {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        let seen = ["cfg", "non_exhaustive", "from"];
        attributes.retain(|it| seen.iter().any(|name| it.path().is_ident(name)));
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        block.stmts.clear();
    }

    fn visit_pat_ident_mut(&mut self, argument: &mut syn::PatIdent) {
        argument.mutability = None;
    }

    fn visit_receiver_mut(&mut self, receiver: &mut syn::Receiver) {
        receiver.mutability.take_if(|_| receiver.reference.is_none());
    }
}
