//! The strip of titles above a table, and what the pointer and the keys do there.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use accesskit::Role;

use super::columns::Entry;
use super::fitting::fit;
use super::header_drag::ColumnDrag;
use super::header_menu::header_menu;
use super::state::{Table, hairline, line_height};
use super::title::{Title, TitleLook};
use crate::accessibility::Description;
use crate::callback::Slot;
use crate::color::Color;
use crate::cursor::Cursor;
use crate::event::{Event, Key, KeyEvent, Modifiers, PointerButton, PointerEvent, PointerId, PointerKind, Response};
use crate::geometry::{Point, Rect, Size};
use crate::paint::Canvas;
use crate::tree::{Behavior, FocusPolicy, View};
use crate::views::controls::PressState;
use crate::views::scroll::DRAG_THRESHOLD;

/// How far from a column's edge it can be grabbed, by the mouse and by a finger.
const GRIP: f64 = 4.0;
const FINGER_GRIP: f64 = 12.0;
const KEY_STEP: f64 = 10.0;

#[derive(Clone)]
enum Part {
    Title(Rc<Entry>),
    /// The right edge of that column.
    Edge(Rc<Entry>),
}

#[derive(Clone)]
struct Press {
    id: PointerId,
    part: Part,
    /// In the viewport.
    x: f64,
}

pub(super) struct Header {
    table: Rc<Table>,
    titles: RefCell<Vec<(View, Rc<Title>)>>,
    press: RefCell<Option<Press>>,
    drag: Slot<ColumnDrag>,
    hovered: RefCell<Weak<Entry>>,
    /// The column that the keys act on, and where it last was in case it goes.
    current: RefCell<Weak<Entry>>,
    current_index: Cell<usize>,
}

impl Header {
    pub(super) fn view(table: Rc<Table>) -> View {
        let (titles, press, drag, hovered, current, current_index) = Default::default();
        let view = View::with_behavior(Rc::new(Self { table, titles, press, drag, hovered, current, current_index }));
        view.set_background(Color::BACKGROUND);
        view
    }

    fn current(&self) -> Option<Rc<Entry>> {
        let shown = self.table.shown();
        let stand_in = || shown.entries.get(self.current_index.get()).or(shown.entries.last()).cloned();
        self.current.borrow().upgrade().filter(|entry| entry.is_shown()).or_else(stand_in)
    }

    fn make_current(&self, view: &View, entry: Rc<Entry>) {
        self.current_index.set(self.table.place_of(&entry).unwrap_or_default().index);
        self.current.replace(Rc::downgrade(&entry));
        self.table.reveal(entry);
        view.set_needs_layout();
    }

    fn part_at(&self, pointer: &PointerEvent) -> Option<Part> {
        let (shown, x) = (self.table.shown(), pointer.position.x);
        let grip = if pointer.kind == PointerKind::Touch { FINGER_GRIP } else { GRIP };
        let distance = |entry: &Rc<Entry>| (entry.place.get().right - x).abs();
        let near = shown.entries[shown.within(x - grip..x + grip)].iter();
        // Of edges in one place, the last is that of a column with no width, which could not be grabbed otherwise.
        let edges = near.rev().filter(|entry| entry.column.is_resizable() && distance(entry) <= grip);
        let edge = edges.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        edge.cloned().map(Part::Edge).or_else(|| shown.at(x).cloned().map(Part::Title))
    }

    fn hover(&self, view: &View, part: Option<Part>) {
        view.set_cursor(matches!(part, Some(Part::Edge(_))).then_some(Cursor::ResizeHorizontal));
        self.hovered.replace(if let Some(Part::Title(entry)) = part { Rc::downgrade(&entry) } else { Weak::new() });
        view.set_needs_layout();
    }

    fn press(&self, view: &View, pointer: &PointerEvent) {
        let Some(part) = self.part_at(pointer).filter(|_| self.press.borrow().is_none()) else { return };
        match part {
            Part::Edge(entry) if pointer.click_count == 2 => self.table.change_for_user(|| fit(&self.table, &entry)),
            part => drop(self.press.replace(Some(Press { id: pointer.id, part, x: self.in_viewport(view, pointer) }))),
        }
        view.set_needs_layout();
    }

    fn press_of(&self, pointer: &PointerEvent) -> Option<Press> {
        self.press.borrow().clone().filter(|press| press.id == pointer.id)
    }

    fn in_viewport(&self, view: &View, pointer: &PointerEvent) -> f64 {
        view.frame().x + pointer.position.x
    }

    fn drag(&self, view: &View, pointer: &PointerEvent) {
        let (Some(press), x) = (self.press_of(pointer), self.in_viewport(view, pointer)) else { return };
        let begin = || match press.part {
            Part::Edge(entry) if x != press.x => Some(ColumnDrag::resize(&self.table, view, entry, press.x)),
            Part::Title(entry) if (x - press.x).abs() >= DRAG_THRESHOLD && !self.table.has_fixed_order.get() => {
                view.set_cursor(Some(Cursor::Grabbing));
                let on_scroll = crate::bind!(view, |view| {
                    view.behavior::<Self>().and_then(|header| header.drag.get()).inspect(|drag| drag.make_room());
                });
                ColumnDrag::lift(&self.table, view, entry, press.x, on_scroll)
            }
            _ => None,
        };
        if let Some(drag) = self.drag.get().or_else(|| begin().map(Rc::new)) {
            self.drag.set(drag.clone());
            drag.follow(x, pointer.window_position);
            view.set_needs_layout();
        }
    }

    fn release(&self, view: &View, pointer: &PointerEvent) {
        let Some(press) = self.press_of(pointer) else { return };
        // Tracking ends with the drag, before a handler can start a run.
        let before = self.let_go(view).map(|drag| drag.finish());
        let under = self.part_at(pointer).filter(|_| view.bounds().contains(pointer.position));
        self.hover(view, under.filter(|_| pointer.kind == PointerKind::Mouse));
        let is_on = |entry: &Entry| {
            let place = entry.place.get();
            (place.left..place.right).contains(&pointer.position.x) && view.bounds().contains(pointer.position)
        };
        match (before, press.part) {
            (Some(before), _) => self.table.report_since(&before),
            (None, Part::Title(entry)) if is_on(&entry) => self.table.sort_for_user(&entry),
            _ => {}
        }
    }

    fn let_go(&self, view: &View) -> Option<Rc<ColumnDrag>> {
        let drag = self.drag.get();
        self.drag.clear();
        self.press.take();
        self.hover(view, None);
        drag
    }

    fn cancel(&self, view: &View) -> bool {
        self.let_go(view).inspect(|drag| drag.cancel()).is_some()
    }

    fn key(&self, view: &View, key: &KeyEvent) -> bool {
        let (table, shown) = (&self.table, self.table.shown());
        let Some(entry) = self.current() else { return false };
        let (place, last) = (entry.place.get(), shown.entries.len() - 1);
        let toward = match key.key {
            Key::Left => Some(place.index.saturating_sub(1)),
            Key::Right => Some(last.min(place.index + 1)),
            Key::Home => Some(0),
            Key::End => Some(last),
            _ => None,
        };
        let is_resizable = entry.column.is_resizable();
        let change = |change: &dyn Fn()| {
            table.change_for_user(|| {
                change();
                self.make_current(view, entry.clone());
            });
        };
        match (key.key, key.modifiers, toward) {
            (_, Modifiers::NONE, Some(index)) => self.make_current(view, shown.entries[index].clone()),
            (_, Modifiers::COMMAND, Some(index)) if !table.has_fixed_order.get() => {
                change(&|| table.move_among_shown(&entry, index));
            }
            (Key::Left | Key::Right, Modifiers::SHIFT, _) if is_resizable => {
                let step = if key.key == Key::Left { -KEY_STEP } else { KEY_STEP };
                change(&|| table.resize(&entry, place.width.round() + step));
            }
            (Key::Enter | Key::Character(' '), Modifiers::NONE, _) if !key.is_repeat => table.sort_for_user(&entry),
            (Key::Enter | Key::Character(' '), Modifiers::NONE, _) => {}
            _ if is_resizable && key.typed_text() == Some("=") => change(&|| fit(table, &entry)),
            _ => return false,
        }
        true
    }

    fn open_menu(&self, view: &View, position: Option<Point>) -> Response {
        let entry = position.map_or_else(|| self.current(), |position| self.table.shown().at(position.x).cloned());
        let title = entry.as_ref().filter(|_| position.is_none()).and_then(|entry| self.title_of(entry));
        header_menu(&self.table, entry).open_as_context_menu(title.as_ref().map_or(view, |(title, _)| title), position)
    }

    fn title_of(&self, entry: &Rc<Entry>) -> Option<(View, Rc<Title>)> {
        self.titles.borrow().iter().find(|(_, title)| Rc::ptr_eq(&title.entry, entry)).cloned()
    }

    fn look_of(&self, view: &View, entry: &Rc<Entry>, current: Option<&Rc<Entry>>, is_lifted: bool) -> TitleLook {
        let is_it = |other: &Rc<Entry>| Rc::ptr_eq(other, entry);
        let is_pressed = matches!(&*self.press.borrow(), Some(Press { part: Part::Title(other), .. }) if is_it(other));
        let sorts = entry.column.first_sort.is_some();
        let press = if is_lifted || sorts && is_pressed {
            PressState::Pressed
        } else if sorts && self.hovered.borrow().ptr_eq(&Rc::downgrade(entry)) {
            PressState::Hovered
        } else {
            PressState::Idle
        };
        let sort = self.table.sort.borrow().as_ref().filter(|sort| sort.column == entry.id).map(|sort| sort.direction);
        let is_at_end = entry.place.get().right > view.bounds().width - 1.0;
        TitleLook { press, sort, is_current: current.is_some_and(is_it), is_lifted, is_at_end }
    }
}

impl Behavior for Header {
    fn layout(&self, view: &View) {
        let current = self.current().filter(|_| view.is_in_use());
        let drag = self.drag.get().filter(|drag| drag.entry.is_shown());
        let lifted = drag.and_then(|drag| Some((drag.entry.clone(), drag.lifted_left()?)));
        let mut wanted = self.table.shown().entries[self.table.in_sight()].to_vec();
        wanted.extend(current.iter().chain(lifted.iter().map(|(entry, _)| entry)).cloned());
        let is_unwanted = |(_, title): &mut (View, Rc<Title>)| !wanted.iter().any(|it| Rc::ptr_eq(it, &title.entry));
        let gone: Vec<_> = self.titles.borrow_mut().extract_if(.., is_unwanted).collect();
        gone.iter().for_each(|(title, _)| title.remove_from_superview());
        for entry in &wanted {
            let (title_view, title) = self.title_of(entry).unwrap_or_else(|| {
                let title = Rc::new(Title::new(self.table.clone(), entry.clone()));
                let held = (View::with_behavior(title.clone()), title);
                view.insert_or_panic(&held.0, 0);
                self.titles.borrow_mut().push(held.clone());
                held
            });
            let (place, lifted) = (entry.place.get(), lifted.as_ref().filter(|(it, _)| Rc::ptr_eq(it, entry)));
            let left = lifted.map_or(place.left, |(_, left)| view.scale().align(*left));
            title_view.set_frame(Rect { x: left, ..place.frame(view.bounds().height) });
            title.set_look(&title_view, self.look_of(view, entry, current.as_ref(), lifted.is_some()));
            if lifted.is_some() && view.shared_subviews().last() != Some(&title_view) {
                view.add_subview(&title_view);
            }
        }
    }

    fn size_that_fits(&self, view: &View, _: Option<f64>) -> Size {
        Size::new(0.0, line_height(view))
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        canvas.fill_rect(canvas.bounds().split_top(canvas.bounds().height - hairline(view)).1, Color::SEPARATOR);
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        match event {
            Event::PointerDown(pointer) if pointer.button == PointerButton::Primary => self.press(view, pointer),
            Event::PointerDragged(pointer) => self.drag(view, pointer),
            Event::PointerUp(pointer) => self.release(view, pointer),
            Event::PointerMoved(pointer) => self.hover(view, self.part_at(pointer)),
            Event::PointerExited if self.press.borrow().is_none() => self.hover(view, None),
            Event::Cancelled => _ = self.cancel(view),
            Event::ContextMenu(request) => return self.open_menu(view, request.position),
            Event::KeyDown(key) if self.drag.get().is_some() => {
                return Response::handled_if(key.key == Key::Escape && self.cancel(view));
            }
            Event::KeyDown(key) => return Response::handled_if(self.key(view, key)),
            Event::FocusGained => {
                // Tab must not scroll the table back to a column that has been left behind.
                let in_sight = self.table.in_sight();
                if self.current().is_some_and(|entry| !in_sight.contains(&entry.place.get().index)) {
                    self.current.take();
                    self.current_index.set(in_sight.start);
                }
                self.current().inspect(|entry| self.make_current(view, Rc::clone(entry)));
            }
            Event::FocusLost => view.set_needs_layout(),
            _ => return Response::Ignored,
        }
        Response::Handled
    }

    fn focus_policy(&self) -> FocusPolicy {
        FocusPolicy::OnTab
    }

    fn prepare_for_reuse(&self, view: &View) {
        self.cancel(view);
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = Description::new(Role::Row);
        description.set_row_index(0);
        Some(description)
    }

    fn sort_for_reading(&self, subviews: &mut [View]) {
        subviews.sort_by(|a, b| a.frame().x.total_cmp(&b.frame().x));
    }

    fn type_name(&self) -> &'static str {
        "TableHeader"
    }
}
