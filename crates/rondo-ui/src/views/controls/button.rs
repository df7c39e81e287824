//! A button with a title, an icon or both.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use accesskit::Role;
use rondo_loop::{Activity, Observer, Slicer};

use super::caption::{Caption, TitleUse};
use super::face::{ButtonStyle, Face};
use super::press::PressTracker;
use crate::accessibility::Description;
use crate::callback::Slot;
use crate::event::{Event, Key, Response};
use crate::geometry::Size;
use crate::icon::Icon;
use crate::paint::Canvas;
use crate::text::Text;
use crate::tree::{Behavior, FocusPolicy, View};
use crate::view_handle::view_handle;
use crate::views::menu::Command;

/// A push button with a title, an icon or both. The user presses it with a click, Space or Enter.
///
/// ```
/// # use rondo_ui::{Button, ButtonStyle, Icon};
/// let add = Button::styled("Add", ButtonStyle::Primary).with_icon(Icon::plus());
/// add.on_click(|| println!("Adding"));
/// let delete = Button::icon_only(Icon::trash(), "Delete").with_style(ButtonStyle::Borderless);
/// ```
#[derive(Clone)]
pub struct Button {
    view: View,
    state: Rc<State>,
}

view_handle!(Button, view: View, state);

struct State {
    caption: Caption,
    style: Cell<ButtonStyle>,
    press: PressTracker,
    on_click: Slot<dyn Fn()>,
    /// Enables and disables the button of a command.
    rule_observer: OnceCell<Observer>,
}

impl Button {
    /// Makes a button in the [plain](ButtonStyle::Plain) style.
    pub fn new(title: impl Into<Text>) -> Self {
        Self::with_caption(Caption::new(title.into(), TitleUse::Shown, None))
    }

    /// Makes a button in `style`.
    pub fn styled(title: impl Into<Text>, style: ButtonStyle) -> Self {
        Self::new(title).with_style(style)
    }

    /// Makes a square button that shows only `icon`. Screen readers and tests find the button by `title`.
    pub fn icon_only(icon: Icon, title: impl Into<Text>) -> Self {
        Self::with_caption(Caption::new(title.into(), TitleUse::AccessibilityOnly, Some(icon)))
    }

    /// A borderless toolbar button that performs `command`. It shows the command's icon, or the title if there is no
    /// icon, and its tooltip names the command and the shortcut.
    ///
    /// The button follows the command's title, and is disabled while the command does not apply. For that, it
    /// asks the command's [rules](Command::enabled_if) each time that the loop is about to wait, so keep them cheap.
    ///
    /// Tab reaches the button, but a click leaves the focus where it is.
    pub fn for_command(command: &Command) -> Self {
        let button = Self::with_caption(Caption::new("".into(), TitleUse::AccessibilityOnly, command.shown_icon()));
        button.take_title_of(command);
        button.on_click(command.action());
        let command = command.clone();
        let follow_rule = crate::bind!(&button, |button, _| {
            if button.window().is_some() {
                // A rule that asks the focused view fails once Tab arrives here. Disabling the button then would
                // send the next Tab back to the start.
                button.set_enabled(command.is_enabled() || button.has_focus());
                button.take_title_of(&command);
            }
        });
        // Before each commit, and after the slicers, whose last task may change what the rules read.
        let observer = Observer::new(Activity::BEFORE_WAITING | Activity::EXIT).order(Slicer::ORDER + 1);
        let observer = observer.label("command button").start(follow_rule);
        button.state.rule_observer.get_or_init(|| observer);
        button.with_style(ButtonStyle::Borderless)
    }

    fn take_title_of(&self, command: &Command) {
        let title = command.title();
        if self.title().as_str() != title {
            self.set_tooltip(command.shown_shortcut().map_or(title.clone(), |keys| format!("{title} ({keys})")));
            self.set_title(title);
        }
    }

    fn with_caption(caption: Caption) -> Self {
        let (style, press, on_click, rule_observer) = Default::default();
        let state = Rc::new(State { caption, style, press, on_click, rule_observer });
        Self { view: View::with_behavior(state.clone()), state }
    }

    /// Returns the button, with `icon` before its title.
    #[must_use]
    pub fn with_icon(self, icon: Icon) -> Self {
        self.set_icon(Some(icon));
        self
    }

    /// Returns the button, in `style`.
    #[must_use]
    pub fn with_style(self, style: ButtonStyle) -> Self {
        self.set_style(style);
        self
    }

    /// The title.
    pub fn title(&self) -> Text {
        self.state.caption.title()
    }

    /// Replaces the title.
    pub fn set_title(&self, title: impl Into<Text>) {
        self.state.caption.set_title(self, title.into());
    }

    /// The icon.
    pub fn icon(&self) -> Option<Icon> {
        self.state.caption.icon()
    }

    /// Replaces or removes the icon. A button with no icon shows its title, even if it was made by
    /// [`icon_only`](Self::icon_only).
    pub fn set_icon(&self, icon: Option<Icon>) {
        self.state.caption.set_icon(self, icon);
    }

    /// The style.
    pub fn style(&self) -> ButtonStyle {
        self.state.style.get()
    }

    /// Changes the style.
    pub fn set_style(&self, style: ButtonStyle) {
        if self.state.style.replace(style) != style {
            self.set_needs_display();
        }
    }

    /// Calls `handler` when the user presses the button. It replaces any earlier handler.
    ///
    /// The handler runs on the UI thread, in any of the loop's common modes, and may start a nested run such as a
    /// dialog. The button owns its handler, so a handler that needs the button should use [`bind`](crate::bind()) to
    /// avoid a reference cycle.
    pub fn on_click(&self, handler: impl Fn() + 'static) {
        self.state.on_click.set(Rc::new(handler));
    }
}

impl Behavior for State {
    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        self.caption.face_size(view, max_width)
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        Face::of(self.style.get()).draw(view, canvas, self.press.state(view), &self.caption);
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        self.press.handle_event(view, event, &[Key::Character(' '), Key::Enter], || {
            if let Some(handler) = self.on_click.get() {
                handler();
            }
        })
    }

    fn describe(&self, _: &View) -> Option<Description> {
        Some(self.caption.describe(Role::Button))
    }

    fn focus_policy(&self) -> FocusPolicy {
        // A command such as Copy acts on the view that has the focus.
        if self.rule_observer.get().is_some() { FocusPolicy::OnTab } else { FocusPolicy::OnRequest }
    }

    fn type_name(&self) -> &'static str {
        "Button"
    }
}
