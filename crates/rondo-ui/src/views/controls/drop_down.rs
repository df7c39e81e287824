//! One choice among many, from a menu.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::rc::Rc;

use accesskit::{Action, HasPopup, Role};

use super::look::{ControlLook, PressState};
use super::value::ControlValue;
use crate::accessibility::{AccessibilityAction, Description};
use crate::color::Color;
use crate::event::{Event, Key, KeyEvent, Modifiers, PointerButton, PointerKind, Response};
use crate::geometry::{Rect, Size};
use crate::icon::Icon;
use crate::layers::{Anchor, AnchorAlignment};
use crate::paint::Canvas;
use crate::text::{TextLayout, TextStyle};
use crate::tree::{Behavior, FocusPolicy, View};
use crate::view_handle::view_handle;
use crate::views::menu::{Command, Menu, OpenMenu};

/// Only this many of the longest options are measured to find the control's width.
const MEASURED_OPTIONS: usize = 100;

/// A button that shows the selected option, and opens a menu of all the options.
///
/// ```
/// # use rondo_ui::DropDown;
/// let order = DropDown::new(["Name", "Date", "Size"]);
/// order.on_change(|index| println!("Sort by option {index}"));
/// ```
///
/// Space, Enter and Alt+Down open the menu. While it is closed, Up, Down, Home, End and letters change the selection.
#[derive(Clone)]
pub struct DropDown {
    view: View,
    state: Rc<State>,
}

view_handle!(DropDown, view: View, state);

struct State {
    options: RefCell<Vec<String>>,
    selected: ControlValue<Option<usize>>,
    placeholder: RefCell<String>,
    is_hovered: Cell<bool>,
    /// A finger opens the menu only when it lifts, because until then it may start to scroll.
    is_touched: Cell<bool>,
    menu: RefCell<Option<OpenMenu>>,
}

impl DropDown {
    /// Makes a drop-down of `options`, with the first one selected.
    pub fn new(options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let (own_options, placeholder, is_hovered, is_touched, menu) = Default::default();
        let selected = ControlValue::new(None);
        let state = Rc::new(State { options: own_options, selected, placeholder, is_hovered, is_touched, menu });
        let this = Self { view: View::with_behavior(state.clone()), state };
        this.set_options(options);
        this.set_selected_index(Some(0));
        this
    }

    /// How many options there are.
    pub fn option_count(&self) -> usize {
        self.state.options.borrow().len()
    }

    /// Replaces the options. If they differ from the old ones, an open menu closes. The selection moves to the new
    /// option with the same title, or is cleared if there is none.
    pub fn set_options(&self, options: impl IntoIterator<Item = impl Into<String>>) {
        let options: Vec<String> = options.into_iter().map(Into::into).collect();
        if *self.state.options.borrow() != options {
            let chosen = self.selected_title();
            self.state.selected.set(self, options.iter().position(|title| Some(title) == chosen.as_ref()));
            self.state.options.replace(options);
            self.invalidate_size();
            self.set_needs_display();
            self.state.menu.take().inspect(|menu| menu.close());
        }
    }

    /// The index of the selected option.
    pub fn selected_index(&self) -> Option<usize> {
        self.state.selected.get()
    }

    /// The title of the selected option.
    pub fn selected_title(&self) -> Option<String> {
        self.state.title()
    }

    /// Selects an option, without calling the handler. `None`, or an index past the last option, clears the selection.
    pub fn set_selected_index(&self, index: Option<usize>) {
        self.state.selected.set(self, index.filter(|&index| index < self.option_count()));
    }

    /// Sets the text that shows while no option is selected.
    pub fn set_placeholder(&self, placeholder: &str) {
        self.state.placeholder.replace(placeholder.into());
        self.invalidate_size();
        self.set_needs_display();
    }

    /// Calls `handler` with the index when the user selects another option. It runs as a [button's
    /// handler](crate::Button::on_click) does.
    pub fn on_change(&self, handler: impl Fn(usize) + 'static) {
        self.state.selected.on_change(move |index| index.into_iter().for_each(&handler));
    }
}

impl State {
    fn title(&self) -> Option<String> {
        self.options.borrow().get(self.selected.get()?).cloned()
    }

    fn choose(&self, view: &View, index: usize) {
        if index < self.options.borrow().len() {
            self.selected.choose(view, Some(index));
        }
    }

    fn open(&self, view: &View) {
        let selected = self.selected.get();
        let command = |(index, title): (usize, &String)| {
            let shown = title.clone();
            let choose = crate::bind!(view, |view| {
                // Its row may have moved while the menu was open, or been reloaded with other options.
                if let Some(this) = view.bring_up_to_date().then(|| view.behavior::<Self>()).flatten()
                    && this.options.borrow().get(index) == Some(&shown)
                {
                    this.choose(view, index);
                }
            });
            Command::new(title, choose).chosen_if(move || selected == Some(index))
        };
        let menu = Menu::new().items(self.options.borrow().iter().enumerate().map(command));
        let menu = menu.open(Anchor::view(view).align(AnchorAlignment::Stretch).gap(4.0));
        menu.highlight(selected.unwrap_or(0));
        menu.on_close(crate::bind!(view, |view| {
            view.behavior::<Self>().inspect(|this| drop(this.menu.borrow_mut().take_if(|menu| !menu.is_open())));
            view.set_needs_display();
        }));
        self.menu.replace(Some(menu).filter(|menu| menu.is_open()));
        view.set_needs_display();
    }

    fn key(&self, view: &View, key: &KeyEvent) -> Response {
        let (count, at) = (self.options.borrow().len(), self.selected.get());
        let index = match (key.key, key.modifiers, key.typed_text()) {
            (Key::Character(' ') | Key::Enter, Modifiers::NONE, _) | (Key::Down, Modifiers::ALT, _) => {
                (!key.is_repeat).then(|| self.open(view));
                None
            }
            (Key::Up, Modifiers::NONE, _) => Some(at.unwrap_or(0).saturating_sub(1)),
            (Key::Down, Modifiers::NONE, _) => Some(at.map_or(0, |at| at + 1)),
            (Key::Home, Modifiers::NONE, _) => Some(0),
            (Key::End, Modifiers::NONE, _) => count.checked_sub(1),
            (_, _, Some(text)) => {
                let (options, text, next) = (self.options.borrow(), text.to_lowercase(), at.map_or(0, |at| at + 1));
                (next..count).chain(0..next).find(|&index| options[index].to_lowercase().starts_with(&text))
            }
            _ => return Response::Ignored,
        };
        index.inspect(|&index| self.choose(view, index));
        Response::Handled
    }
}

/// The room before the title, and that after it for the chevron.
fn margins(view: &View) -> (f64, f64) {
    let theme = view.theme();
    (1.5 * theme.spacing(), theme.icon_size() + 2.0 * theme.spacing())
}

impl Behavior for State {
    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        let (options, placeholder) = (self.options.borrow(), self.placeholder.borrow());
        let mut longest: Vec<_> = options.iter().chain([&*placeholder]).collect();
        longest.sort_by_key(|title| Reverse(title.len()));
        let measure = |title: &&String| view.measure_text(&TextLayout::new(*title, TextStyle::new()), None).width;
        let width = longest.iter().take(MEASURED_OPTIONS).map(measure).fold(0.0, f64::max).ceil()
            + margins(view).0
            + margins(view).1;
        Size::new(width.min(max_width.unwrap_or(width)), view.theme().control_height())
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let (theme, bounds, (before, after)) = (view.theme(), canvas.bounds(), margins(view));
        let state =
            match (self.menu.borrow().is_some() || self.is_touched.get(), self.is_hovered.get() && view.is_enabled()) {
                (true, _) => PressState::Pressed,
                (false, true) => PressState::Hovered,
                (false, false) => PressState::Idle,
            };
        let (edge_width, edge) = if view.shows_focus() {
            (ControlLook::RING_WIDTH, Color::FOCUS_RING)
        } else {
            (1.0, Color::CONTROL_BORDER)
        };
        let (title, ink) = self
            .title()
            .map_or_else(|| (self.placeholder.borrow().clone(), Color::SECONDARY_LABEL), |title| (title, Color::LABEL));
        ControlLook::of(view).draw(canvas, |canvas| {
            canvas.fill_rounded_rect(bounds, theme.corner_radius(), Color::CONTROL);
            canvas.fill_rounded_rect(bounds, theme.corner_radius(), state.tint());
            canvas.stroke_rounded_rect(bounds, theme.corner_radius(), edge_width, edge);
            let room = Rect { x: before, width: bounds.width - before - after, ..bounds };
            canvas.draw_text(&TextLayout::new(title, TextStyle::new().color(ink)), room);
            let chevron = Rect { x: room.right(), width: after, ..bounds }
                .centered(Size::new(theme.icon_size(), theme.icon_size()));
            Icon::chevron_down().draw(canvas, chevron, Color::SECONDARY_LABEL);
        });
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        match event {
            Event::KeyDown(key) => return self.key(view, key),
            Event::PointerDown(pointer) if pointer.kind != PointerKind::Mouse => self.is_touched.set(true),
            Event::PointerDown(pointer) if pointer.button == PointerButton::Primary => self.open(view),
            Event::PointerUp(pointer) if self.is_touched.take() && view.bounds().contains(pointer.position) => {
                self.open(view)
            }
            Event::Accessibility(AccessibilityAction::Click) => self.open(view),
            Event::PointerEntered | Event::PointerExited => self.is_hovered.set(*event == Event::PointerEntered),
            Event::PointerUp(_) | Event::Cancelled => self.is_touched.set(false),
            Event::FocusGained | Event::FocusLost => {}
            _ => return Response::Ignored,
        }
        view.set_needs_display();
        Response::Handled
    }

    fn prepare_for_reuse(&self, view: &View) {
        self.selected.restore(view);
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = Description::new(Role::ComboBox);
        description.set_value(self.title().unwrap_or_default());
        if let Some(placeholder) = Some(self.placeholder.borrow().as_str()).filter(|text| !text.is_empty()) {
            description.set_placeholder(placeholder);
        }
        description.set_has_popup(HasPopup::Menu);
        description.set_expanded(self.menu.borrow().is_some());
        description.add_action(Action::Click);
        Some(description)
    }

    fn focus_policy(&self) -> FocusPolicy {
        FocusPolicy::OnRequest
    }

    fn type_name(&self) -> &'static str {
        "DropDown"
    }
}
