//! taffy's flexbox over one stack, whose subviews are leaves that measure themselves.
//!
//! It works in device pixels, so that a view's frame is exactly the size that it asked for at any scale factor.

use taffy::{
    AlignContent, AlignItems, AvailableSpace, Dimension, FlexDirection, LayoutInput, LayoutOutput, LengthPercentage,
    LengthPercentageAuto, NodeId, RequestedAxis, RunMode, SizingMode, Style,
};

use super::arrangement::{Align, Arrangement, Justify, Rule, Sizing};
use super::limits::SizeLimits;
use crate::geometry::{Axis, Insets, MAX_LENGTH, Rect, Size, clamp_length};
use crate::tree::View;

const CONTAINER: NodeId = NodeId::new(u64::MAX);
/// taffy takes kilobytes of the thread's stack. Below this depth, subviews are measured before it runs instead of from
/// inside it, which costs two more runs.
const SHALLOW: usize = 32;

/// The measurements that a dry run records, to make them later outside taffy.
enum Postponed {
    Nothing,
    Widths(Vec<(View, Option<f64>)>),
    Heights(Vec<(View, f64)>),
}

impl Postponed {
    /// Measures the subviews, which cache the results for the real run.
    fn measure(&self) {
        match self {
            Self::Widths(queries) => {
                for (view, room) in queries {
                    view.size_that_fits(*room);
                }
            }
            Self::Heights(queries) => {
                for (view, width) in queries {
                    view.height_that_fits(*width);
                }
            }
            Self::Nothing => {}
        }
    }
}

/// One run of the algorithm.
pub(super) struct Flex {
    arrangement: Arrangement,
    scale_factor: f64,
    container: Box<Style>,
    /// A style is large, so items with the same rule as their neighbour share one.
    styles: Vec<Style>,
    items: Vec<Item>,
    postponed: Postponed,
}

struct Item {
    view: View,
    rule: Rule,
    style: usize,
    frame: Rect,
}

impl Flex {
    pub(super) fn new(arrangement: Arrangement, scale_factor: f64, items: impl Iterator<Item = (View, Rule)>) -> Self {
        let items = items.map(|(view, rule)| Item { view, rule, style: 0, frame: Rect::default() }).collect();
        Self {
            arrangement,
            scale_factor,
            container: Box::default(),
            styles: Vec::new(),
            items,
            postponed: Postponed::Nothing,
        }
    }

    /// The stack's size, at `width` or else at the width that it would like.
    pub(super) fn measure(mut self, width: Option<f64>) -> Size {
        let size = self.run(RunMode::ComputeSize, width, None).size;
        Size::new(self.logical(size.width.ceil()), self.logical(size.height.ceil()))
    }

    pub(super) fn lay_out(mut self, size: Size) {
        self.run(RunMode::PerformLayout, Some(size.width), Some(size.height));
        self.items.iter().for_each(|item| item.view.set_frame(item.frame));
    }

    /// Nested stacks recurse through this, so it leaves all that it can to functions that return first.
    fn run(&mut self, run_mode: RunMode, width: Option<f64>, height: Option<f64>) -> LayoutOutput {
        if self.is_deep() {
            self.dry_run(Postponed::Widths(Vec::new()), run_mode, width, height).measure();
            self.dry_run(Postponed::Heights(Vec::new()), run_mode, width, height).measure();
        }
        self.run_taffy(run_mode, width, height)
    }

    fn is_deep(&self) -> bool {
        let first = self.items.first().map(|item| item.view.clone());
        std::iter::successors(first, View::superview).nth(SHALLOW).is_some()
    }

    fn dry_run(&mut self, empty: Postponed, run_mode: RunMode, width: Option<f64>, height: Option<f64>) -> Postponed {
        self.postponed = empty;
        self.run_taffy(run_mode, width, height);
        std::mem::replace(&mut self.postponed, Postponed::Nothing)
    }

    #[inline(never)]
    fn run_taffy(&mut self, run_mode: RunMode, width: Option<f64>, height: Option<f64>) -> LayoutOutput {
        self.styles.clear();
        let known = taffy::Size { width, height }.map(|length| length.map(|length| self.device(length)));
        *self.container = self.container_style();
        let has_length = if self.is_row() { width } else { height }.is_some();
        for index in 0..self.items.len() {
            let rule = self.items[index].rule;
            if index == 0 || self.items[index - 1].rule != rule {
                self.styles.push(self.item_style(rule, has_length));
            }
            self.items[index].style = self.styles.len() - 1;
        }
        let input = LayoutInput {
            run_mode,
            sizing_mode: SizingMode::InherentSize,
            known_dimensions: known,
            parent_size: known,
            available_space: known.map(|length| length.map_or(AvailableSpace::MaxContent, AvailableSpace::Definite)),
            ..LayoutInput::HIDDEN
        };
        taffy::compute_flexbox_layout(self, CONTAINER, input)
    }

    fn container_style(&self) -> Style {
        let Arrangement { axis: _, gap, padding: Insets { left, top, right, bottom }, align, justify } =
            self.arrangement;
        let length = |length| LengthPercentage::length(self.device(length));
        Style {
            flex_direction: if self.is_row() { FlexDirection::Row } else { FlexDirection::Column },
            gap: taffy::Size { width: length(gap), height: length(gap) },
            padding: taffy::Rect { left, top, right, bottom }.map(length),
            align_items: match align {
                Align::Start => AlignItems::START,
                Align::Center => AlignItems::CENTER,
                Align::End => AlignItems::END,
                Align::Stretch => AlignItems::STRETCH,
            },
            justify_content: match justify {
                Justify::Start => AlignContent::START,
                Justify::Center => AlignContent::CENTER,
                Justify::End => AlignContent::END,
                Justify::SpaceBetween => AlignContent::SPACE_BETWEEN,
            },
            ..Style::DEFAULT
        }
    }

    /// While the stack's own length is unknown there is nothing to share out, and growing views count as they fit.
    fn item_style(&self, Rule { sizing, limits, spans }: Rule, has_length: bool) -> Style {
        let lengths = |Size { width, height }| taffy::Size { width, height };
        let limit = |length| LengthPercentageAuto::length(self.device(length));
        let min_size = lengths(limits.min()).map(limit);
        let max_size =
            lengths(limits.max()).map(|max| if max < MAX_LENGTH { limit(max) } else { LengthPercentageAuto::auto() });
        let align_self = spans.then_some(AlignItems::STRETCH);
        let rigid = Style { flex_shrink: 0.0, align_self, min_size, max_size, ..Style::DEFAULT };
        match sizing {
            Sizing::Fit if has_length && self.is_row() && !spans => Style { flex_shrink: 1.0, ..rigid },
            Sizing::Fixed(length) => {
                let (length, mut size) = (Dimension::length(self.fixed(length, limits)), rigid.size);
                *if self.is_row() { &mut size.width } else { &mut size.height } = length;
                Style { flex_basis: length, size, ..rigid }
            }
            // CSS leaves room unshared when the weights add up to less than 1.
            Sizing::Grow(weight) if has_length => {
                Style { flex_basis: Dimension::length(0.0), flex_grow: 1024.0 * clamp_length(weight) as f32, ..rigid }
            }
            Sizing::Fit | Sizing::Rigid | Sizing::Grow(_) => rigid,
        }
    }

    fn is_row(&self) -> bool {
        self.arrangement.axis == Axis::Horizontal
    }

    fn fixed(&self, length: f64, limits: SizeLimits) -> f32 {
        let along = |size: Size| if self.is_row() { size.width } else { size.height };
        self.device(clamp_length(length).clamp(along(limits.min()), along(limits.max())))
    }

    fn device(&self, length: f64) -> f32 {
        (clamp_length(length) * self.scale_factor).round() as f32
    }

    fn logical(&self, length: f32) -> f64 {
        f64::from(length) / self.scale_factor
    }

    fn style(&self, node: NodeId) -> &Style {
        if node == CONTAINER { &self.container } else { &self.styles[self.items[usize::from(node)].style] }
    }
}

impl taffy::TraversePartialTree for Flex {
    type ChildIter<'a> = std::iter::Map<std::ops::Range<usize>, fn(usize) -> NodeId>;

    fn child_ids(&self, parent: NodeId) -> Self::ChildIter<'_> {
        (0..self.child_count(parent)).map(NodeId::from)
    }

    fn child_count(&self, parent: NodeId) -> usize {
        if parent == CONTAINER { self.items.len() } else { 0 }
    }

    fn get_child_id(&self, _: NodeId, index: usize) -> NodeId {
        index.into()
    }
}

impl taffy::LayoutPartialTree for Flex {
    type CoreContainerStyle<'a> = &'a Style;
    type CustomIdent = String;

    fn get_core_container_style(&self, node: NodeId) -> &Style {
        self.style(node)
    }

    fn set_unrounded_layout(&mut self, node: NodeId, layout: &taffy::Layout) {
        // Halves go down, as they do where text is centred, so that captions share the baseline of their controls.
        let (corner, size) = (layout.location, layout.size);
        let [left, top, right, bottom] = [corner.x, corner.y, corner.x + size.width, corner.y + size.height]
            .map(|edge| self.logical((edge - 0.5).ceil()));
        self.items[usize::from(node)].frame = Rect::new(left, top, right - left, bottom - top);
    }

    /// Asks the subview as little as it can, since each answer is something that the layout depends on.
    fn compute_child_layout(&mut self, node: NodeId, input: LayoutInput) -> LayoutOutput {
        let Item { view, rule: Rule { sizing, limits, .. }, .. } = &self.items[usize::from(node)];
        // taffy leaves it to a leaf to keep its own size within its limits.
        let (min, max) = (limits.min(), limits.max());
        let mut known = input.known_dimensions;
        if let Sizing::Fixed(length) = *sizing {
            if self.is_row() { &mut known.width } else { &mut known.height }.get_or_insert(self.fixed(length, *limits));
        }
        let scale_factor = self.scale_factor;
        let whole = |width: f32| f64::from((width + 0.01).floor()) / scale_factor;
        let mut room = input.available_space.width.into_option().map(whole);
        if max.width < room.unwrap_or(MAX_LENGTH) {
            room = Some(whole(self.device(max.width)));
        }
        let width = match (known.width, &mut self.postponed) {
            (Some(width), _) => width,
            (None, Postponed::Widths(queries)) => {
                queries.push((view.clone(), room));
                0.0
            }
            (None, _) => self.device(view.size_that_fits(room).width.min(room.unwrap_or(f64::MAX)).max(min.width)),
        };
        let height = match (known.height, &mut self.postponed) {
            (Some(height), _) => height,
            (None, _) if input.axis == RequestedAxis::Horizontal => 0.0,
            (None, Postponed::Widths(_)) => 0.0,
            (None, Postponed::Heights(queries)) => {
                queries.push((view.clone(), whole(width)));
                0.0
            }
            (None, Postponed::Nothing) => {
                self.device(view.height_that_fits(whole(width)).clamp(min.height, max.height))
            }
        };
        LayoutOutput::from_outer_size(taffy::Size { width, height })
    }
}

impl taffy::LayoutFlexboxContainer for Flex {
    type FlexboxContainerStyle<'a> = &'a Style;
    type FlexboxItemStyle<'a> = &'a Style;

    fn get_flexbox_container_style(&self, node: NodeId) -> &Style {
        self.style(node)
    }

    fn get_flexbox_child_style(&self, node: NodeId) -> &Style {
        self.style(node)
    }
}
