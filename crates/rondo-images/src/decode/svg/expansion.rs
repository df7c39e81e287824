//! Estimates the size of a document once each reference in it is replaced by its target, as usvg does.

use resvg::usvg::roxmltree::{Document, Node, NodeId};
use rustc_hash::FxHashMap;
use simplecss::{AttributeOperator, PseudoClass, StyleSheet};

use crate::error::ImageErrorKind;

/// How deep elements may lie in each other, directly or through references.
pub(super) const MAX_DEPTH: u32 = 256;
const BYTES_PER_ELEMENT: u64 = 512;
/// usvg and resvg walk through a pattern once for each shape that it paints, so nested patterns multiply.
const MAX_VISITS: u64 = 10_000_000;

pub(super) fn too_complex() -> ImageErrorKind {
    ImageErrorKind::Unsupported("an SVG that expands to too many elements".into())
}

/// An estimate of the memory that the converted document takes. It fails for one that is nested too deeply,
/// or that would take too long to convert.
pub(super) fn converted_bytes(document: &Document<'_>) -> Result<u64, ImageErrorKind> {
    let texts = document.descendants().filter(|node| node.has_tag_name("style"));
    let texts: Vec<String> = texts.map(|style| style.children().filter_map(|part| part.text()).collect()).collect();
    let mut sheet = StyleSheet::new();
    texts.iter().for_each(|text| sheet.parse_more(text));
    sheet.rules.retain(|rule| rule.declarations.iter().any(|declaration| declaration.value.contains("url(")));
    let mut by_id = FxHashMap::<_, Vec<_>>::default();
    for node in document.descendants() {
        node.attribute("id").into_iter().for_each(|id| by_id.entry(id).or_default().push(node));
    }
    let mut estimator = Estimator { sheet, by_id, known: FxHashMap::default() };
    let cost = estimator.cost_of(document.root_element(), 0)?;
    if cost.visits > MAX_VISITS { Err(too_complex()) } else { Ok(cost.bytes()) }
}

#[derive(Clone, Copy, Default)]
struct Cost {
    height: u32,
    elements: u64,
    /// The elements that a walk of the tree passes, which includes a shared pattern once for each use.
    visits: u64,
    /// The bytes of attributes and text.
    text: u64,
    /// An upper bound on the corners of paths, each of which may get a marker.
    corners: u64,
}

impl Cost {
    fn bytes(self) -> u64 {
        self.elements.saturating_mul(BYTES_PER_ELEMENT).saturating_add(self.text)
    }

    fn add(&mut self, part: Self, times: u64) {
        let add = |sum: &mut u64, part: u64| *sum = sum.saturating_add(part.saturating_mul(times));
        self.height = self.height.max(part.height + 1);
        add(&mut self.elements, part.elements);
        add(&mut self.visits, part.visits);
        add(&mut self.text, part.text);
        add(&mut self.corners, part.corners);
    }
}

struct Estimator<'a, 'input> {
    /// Only the rules that refer to elements.
    sheet: StyleSheet<'a>,
    by_id: FxHashMap<&'a str, Vec<Node<'a, 'input>>>,
    known: FxHashMap<NodeId, Cost>,
}

impl<'a, 'input> Estimator<'a, 'input> {
    fn cost_of(&mut self, node: Node<'a, 'input>, depth: u32) -> Result<Cost, ImageErrorKind> {
        let cost = match self.known.get(&node.id()) {
            Some(&known) => known,
            None if depth <= MAX_DEPTH => self.compute_cost(node, depth)?,
            None => Cost::default(),
        };
        if depth + cost.height > MAX_DEPTH {
            return Err(ImageErrorKind::Unsupported(format!("an SVG that is nested more than {MAX_DEPTH} deep")));
        }
        Ok(cost)
    }

    fn compute_cost(&mut self, node: Node<'a, 'input>, depth: u32) -> Result<Cost, ImageErrorKind> {
        // usvg drops a reference that leads back to where it started.
        self.known.insert(node.id(), Cost::default());
        let text = node.attributes().map(|each| each.value().len()).sum::<usize>() + node.text().map_or(0, str::len);
        let outline = node.attribute("d").or(node.attribute("points")).map_or(0, str::len);
        let mut cost = Cost { height: 0, elements: 1, visits: 1, text: text as u64, corners: 4 + outline as u64 / 4 };
        for child in node.children().filter(Node::is_element) {
            cost.add(self.cost_of(child, depth + 1)?, 1);
        }
        // Links lead away from the drawing, and are not followed.
        let links = node.attributes().filter(|each| each.name() == "href" && !node.has_tag_name("a"));
        let ids = links.filter_map(|link| link.value().trim().strip_prefix('#'));
        let linked: Vec<_> = ids.flat_map(|id| self.targets(id)).collect();
        for &target in &linked {
            cost.add(self.cost_of(target, depth + 1)?, 1);
        }
        // What is drawn by reference inherits from where it stands, except through `use`.
        let inheritors = match node.tag_name().name() {
            "pattern" | "marker" | "mask" | "clipPath" => vec![node],
            "feImage" => linked,
            _ => Vec::new(),
        };
        let ancestors = inheritors.iter().flat_map(|inheritor| inheritor.ancestors().skip(1)).filter(Node::is_element);
        let mut references: Vec<_> = ancestors.flat_map(|ancestor| self.references(ancestor)).collect();
        references.retain(|(property, _)| matches!(*property, "fill" | "stroke") || property.starts_with("marker"));
        references.extend(self.references(node));
        let own = cost;
        for (property, target) in references {
            let part = self.cost_of(target, depth + 1)?;
            match property {
                "marker" | "marker-mid" => cost.add(part, own.corners),
                "marker-start" | "marker-end" => cost.add(part, own.elements),
                // Every element inside may inherit the paint.
                "fill" | "stroke" => {
                    cost.add(Cost { text: 0, corners: 0, visits: part.visits.saturating_mul(own.elements), ..part }, 1)
                }
                // Patterns, masks and the like are shared where they can be.
                _ => cost.add(Cost { text: 0, corners: 0, ..part }, 1),
            }
        }
        self.known.insert(node.id(), cost);
        Ok(cost)
    }

    /// The elements that the properties of `node` name with `url(#id)`.
    fn references(&self, node: Node<'a, 'input>) -> Vec<(&'a str, Node<'a, 'input>)> {
        let attributes = node
            .attributes()
            .map(|each| (each.name(), each.value()))
            .filter(|(name, _)| !matches!(*name, "style" | "d" | "href"));
        let inline = node
            .attribute("style")
            .filter(|style| style.contains("url("))
            .into_iter()
            .flat_map(simplecss::DeclarationTokenizer::from);
        let rules = self.sheet.rules.iter().filter(|rule| rule.selector.matches(&Styled(node)));
        let declarations = inline.chain(rules.flat_map(|rule| rule.declarations.iter().copied()));
        let mut found = Vec::new();
        for (property, value) in attributes.chain(declarations.map(|each| (each.name, each.value))) {
            for url in value.split("url(").skip(1) {
                let id = url.split(')').next().unwrap_or_default().trim_matches([' ', '"', '\'', '#']);
                found.extend(self.targets(id).map(|target| (property, target)));
            }
        }
        found
    }

    /// Where ids repeat, usvg takes the first for `use` and the last for the rest. Gradients refer to nothing that is
    /// drawn.
    fn targets(&self, id: &str) -> impl Iterator<Item = Node<'a, 'input>> + use<'a, 'input> {
        let all = self.by_id.get(id).map_or(&[][..], Vec::as_slice);
        let ends = [all.first().copied(), all.last().copied().filter(|_| all.len() > 1)];
        ends.into_iter().flatten().filter(|target| !target.tag_name().name().ends_with("Gradient"))
    }
}

struct Styled<'a, 'input>(Node<'a, 'input>);

impl simplecss::Element for Styled<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.has_tag_name(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, _: PseudoClass<'_>) -> bool {
        true
    }
}
