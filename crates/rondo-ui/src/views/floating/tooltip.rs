//! A hint that shows when the pointer rests on a view.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use rondo_loop::{RunLoop, Timer};

use crate::accessibility::Description;
use crate::event::{Event, Response};
use crate::geometry::{Rect, Size};
use crate::input::LayerPolicy;
use crate::layers::{Anchor, AnchorAlignment, Layer, Padded};
use crate::text::Text;
use crate::theme::Theme;
use crate::tree::{EventPhase, Interaction, View, WeakView};
use crate::views::label::Label;

const DELAY: Duration = Duration::from_millis(600);
/// For this long after the pointer leaves a tooltip's view, the next tooltip shows without delay.
const QUICK_SHOW_PERIOD: Duration = Duration::from_millis(400);
const LINES: usize = 12;
/// How far the mouse cursor reaches below its position.
const POINTER_HEIGHT: f64 = 18.0;

impl View {
    /// Sets the hint that shows when the pointer rests on this view, even if the view is disabled. Empty text removes
    /// it.
    ///
    /// Screen readers read the hint as the view's description.
    pub fn set_tooltip(&self, text: impl Into<Text>) {
        let text = text.into();
        if self.tooltip() != text {
            let tooltip = self.interaction_or_default::<Tooltip>();
            tooltip.text.replace(text);
            self.set_needs_display();
            tooltip.update_presenter(self);
        }
    }

    /// The tooltip that was set on this view, or empty text if there is none.
    pub fn tooltip(&self) -> Text {
        self.interaction::<Tooltip>().map(|tooltip| tooltip.text.borrow().clone()).unwrap_or_default()
    }
}

#[derive(Default)]
struct Tooltip {
    text: RefCell<Text>,
    /// The root view of the window in which the pointer entered. The view may have left that window when the pointer
    /// exits.
    root: RefCell<WeakView>,
}

impl Tooltip {
    fn update_presenter(&self, view: &View) {
        if let Some(root) = view.window().and_then(|_| view.ancestry().last()) {
            self.root.replace(root.downgrade());
        }
        let root = self.root.borrow().upgrade().filter(|root| root.window().is_some());
        root.inspect(|root| root.interaction_or_default::<Presenter>().update(root));
    }
}

impl Interaction for Tooltip {
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        if let Event::PointerEntered | Event::PointerExited = event {
            self.update_presenter(view);
        }
        Response::Ignored
    }

    /// The pointer has not moved, but the view now shows another item, so the delay starts again.
    fn prepare_for_reuse(&self, view: &View) {
        let presenter = self.root.borrow().upgrade().and_then(|root| root.interaction::<Presenter>());
        if let Some(presenter) = presenter.filter(|presenter| *presenter.target.borrow() == view.downgrade()) {
            presenter.start_waiting(DELAY, view);
        }
    }

    fn describe(&self, _: &View, description: &mut Description) {
        if let Some(text) =
            Some(self.text.borrow().as_str()).filter(|&text| !text.is_empty() && description.label() != Some(text))
        {
            description.set_description(text);
        }
    }
}

/// Shows a window's tooltips, one at a time. It is on the root view, where it sees all of the window's input.
#[derive(Default)]
struct Presenter {
    /// The innermost view under the pointer that has a tooltip, whether or not that shows.
    target: RefCell<WeakView>,
    timer: Cell<Option<Timer>>,
    shown: RefCell<Option<(Layer, Label)>>,
    left_at: Cell<Option<Instant>>,
}

impl Presenter {
    fn update(&self, root: &View) {
        let hovered = root.window().and_then(|window| window.hovered_view());
        let target = hovered.iter().flat_map(View::ancestry).find(|view| !view.tooltip().as_str().is_empty());
        let weak = target.as_ref().map(View::downgrade).unwrap_or_default();
        if self.target.replace(weak.clone()) == weak {
            let label = self.shown.borrow().as_ref().map(|(_, label)| label.clone());
            return label.zip(target).into_iter().for_each(|(label, view)| label.set_text(view.tooltip()));
        }
        let now = RunLoop::current().now();
        if self.hide() {
            self.left_at.set(Some(now));
        }
        let delay =
            if self.left_at.get().is_some_and(|left| now < left + QUICK_SHOW_PERIOD) { Duration::ZERO } else { DELAY };
        target.inspect(|target| self.start_waiting(delay, target));
    }

    fn start_waiting(&self, delay: Duration, target: &View) {
        let show = crate::bind!(target, |target| {
            target.ancestry().last().inspect(|root| _ = root.interaction::<Self>().inspect(|this| this.show(root)));
        });
        self.timer.set(Some(Timer::after(delay).label("tooltip").start_once(show)));
    }

    fn show(&self, root: &View) {
        let view =
            self.target.borrow().upgrade().filter(|view| view.window().is_some_and(|window| !window.is_pointer_down()));
        let view = view.filter(|view| view.pointer_position().is_some() && !view.tooltip().as_str().is_empty());
        let Some((view, pointer)) = view.zip(root.pointer_position()) else { return };
        let (theme, label) = (view.theme(), Label::new(view.tooltip()));
        label.set_line_limit(Some(LINES));
        let content = Padded { max_width: Some(26.0), ..Padded::new(&label, Size::new(1.0, 0.5)) }.into_view();
        content.set_theme(Theme::default().with_text_size((0.9 * theme.text_size()).round()));
        let (layer, size) = (Layer::new(content, LayerPolicy::Inert), view.frame_in_window().size());
        let anchor = if size.width <= 8.0 * theme.control_height() && size.height <= 2.0 * theme.control_height() {
            Anchor::view(&view).align(AnchorAlignment::Center)
        } else {
            // In the window's coordinates, since the pointer's picture is not zoomed with the view.
            Anchor::rect(root, Rect::at(pointer, Size::new(0.0, POINTER_HEIGHT)))
        };
        layer.set_parent(&view);
        layer.open(anchor.gap(0.75 * theme.spacing()));
        self.shown.replace(Some((layer, label)));
    }

    /// Returns whether one showed.
    fn hide(&self) -> bool {
        self.timer.take();
        self.shown.take().is_some_and(|(layer, _)| {
            let showed = layer.is_open();
            layer.close();
            showed
        })
    }
}

impl Interaction for Presenter {
    fn phase(&self) -> EventPhase {
        EventPhase::Capture
    }

    /// Once the user acts, the hint stays away until the pointer comes to another view.
    fn handle_event(&self, _: &View, event: &Event) -> Response {
        if let Event::PointerDown(_) | Event::KeyDown(_) | Event::Scroll(_) | Event::Magnify(_) = event {
            self.hide();
            self.left_at.take();
        }
        Response::Ignored
    }
}
