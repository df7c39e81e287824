//! The outline of folders. A folder is read on a worker, and only when it is expanded.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;

use rondo_loop::unblock;
use rondo_ui::{Children, Color, Icon, IconView, Label, Menu, OutlineView, Sizing, Stack, bind};

use super::folder::{self, Place};

const MOST_ADDED_FOLDERS: usize = 12;

/// A folder can be below several of the top-level ones, so a node also names its root.
#[derive(Clone, Hash)]
pub(crate) struct Node {
    root: Place,
    place: Place,
}

type FolderCell = (Stack, IconView, Label);

pub(crate) struct Sidebar {
    pub(crate) view: Stack,
    pub(crate) outline: OutlineView<Node, FolderCell>,
    home: Option<PathBuf>,
    /// The samples, and those of the user's usual folders that exist.
    fixed: Vec<Place>,
    /// Folders that the user has opened, and that are below no other root.
    added: RefCell<Vec<PathBuf>>,
    /// Folders that need no triangle.
    leaves: RefCell<HashSet<PathBuf>>,
    /// The node whose pictures the window shows.
    shown: RefCell<Node>,
}

impl Sidebar {
    pub(crate) fn new(home: Option<PathBuf>, pictures: Option<PathBuf>, added: Vec<PathBuf>) -> Rc<Self> {
        let usual = [pictures.filter(|folder| Some(folder) != home.as_ref()), home.clone()]
            .into_iter()
            .flatten()
            .filter(|folder| folder.is_dir());
        let fixed = [Place::Samples].into_iter().chain(usual.map(Place::Folder)).collect();
        let outline = OutlineView::new(cell);
        let view = Stack::column().padding((0.0, 6.0)).with_sized(&outline, Sizing::Grow(1.0));
        view.set_background(Color::SECONDARY_BACKGROUND);
        let (added, shown) = (added.into(), Node::root(Place::Samples).into());
        let this = Rc::new(Self { view, outline, home, fixed, added, leaves: RefCell::default(), shown });
        this.outline.set_nodes(bind(&this, Self::children), bind(&this, Self::has_children), bind(&this, Self::fill));
        this.outline.set_node_text(|node: Node| node.place.title());
        this.outline.on_node_menu(bind!(&this, |this, node| this.menu(node)));
        this.outline.on_expansion_change(bind(&this, Self::keep_shown));
        this.outline.rows().set_row_height(30.0);
        this.outline.rows().set_side_margins(6.0);
        this.outline.rows().set_row_corner_radius(6.0);
        this.outline.set_accessibility_label("Folders");
        this
    }

    pub(crate) fn on_choose(self: &Rc<Self>, handler: impl Fn(Place) + 'static) {
        self.outline.on_selection_change(bind!(self, |this, nodes| {
            for node in nodes {
                this.shown.replace(node.clone());
                handler(node.place);
            }
        }));
    }

    pub(crate) fn added_folders(&self) -> Vec<PathBuf> {
        self.added.borrow().clone()
    }

    /// Selects `place` below the nearest root, or else adds it as a root.
    pub(crate) fn reveal(&self, place: &Place) {
        let Place::Folder(folder) = place else { return self.select(vec![Node::root(place.clone())]) };
        let (roots, mut way) = (self.roots(), Vec::new());
        for step in folder.ancestors() {
            way.push(Place::Folder(step.into()));
            if let Some(root) = way.last().filter(|place| roots.contains(place)).cloned() {
                return self.select(way.into_iter().rev().map(|place| Node { root: root.clone(), place }).collect());
            }
            if folder::is_hidden(step) {
                break;
            }
        }
        self.change_added(|added| {
            added.push(folder.clone());
            added.drain(..added.len().saturating_sub(MOST_ADDED_FOLDERS));
        });
        self.select(vec![Node::root(place.clone())]);
    }

    pub(crate) fn reload(&self) {
        self.leaves.take();
        self.outline.reload_all();
    }

    /// The ancestors are read again, as the last folder of `path` may be newer than their listings.
    fn select(&self, path: Vec<Node>) {
        let Some((last, ancestors)) = path.split_last() else { return };
        self.shown.replace(last.clone());
        for ancestor in ancestors {
            ancestor.place.folder().map(|folder| self.leaves.borrow_mut().remove(folder));
            // One that the outline does not know yet has no listing to renew.
            self.outline.reload_children(Some(ancestor)).ok();
        }
        self.outline.select_path(path);
    }

    /// The outline would select a collapsed ancestor of the shown folder. Instead, nothing is selected until the
    /// folder's row is back.
    fn keep_shown(&self, toggled: &Node, _is_expanded: bool) {
        let shown = self.shown.borrow().clone();
        if toggled.contains(&shown) {
            self.outline.select(self.outline.row_of(&shown).map(|_| &shown)).ok();
        }
    }

    fn roots(&self) -> Vec<Place> {
        self.fixed.iter().cloned().chain(self.added_folders().into_iter().map(Place::Folder)).collect()
    }

    fn change_added(&self, change: impl FnOnce(&mut Vec<PathBuf>)) {
        change(&mut self.added.borrow_mut());
        self.outline.reload_children(None).expect("the top level is always known");
    }

    fn children(self: &Rc<Self>, parent: Option<Node>) -> Children<Node> {
        match parent {
            Some(Node { root, place: Place::Folder(folder) }) => Children::later(self.clone().subfolders(root, folder)),
            Some(_) => Children::default(),
            None => self.roots().into_iter().map(Node::root).collect(),
        }
    }

    async fn subfolders(self: Rc<Self>, root: Place, parent: PathBuf) -> anyhow::Result<Vec<Node>> {
        let folders = unblock(move || folder::subfolders(&parent)).await??;
        let candidates = folders.clone();
        let leaves: Vec<_> = unblock(|| candidates.into_iter().filter(|path| folder::is_leaf(path)).collect()).await?;
        self.leaves.borrow_mut().extend(leaves);
        Ok(folders.into_iter().map(|path| Node { root: root.clone(), place: Place::Folder(path) }).collect())
    }

    fn has_children(&self, node: Node) -> bool {
        node.place.folder().is_some_and(|folder| !self.leaves.borrow().contains(folder))
    }

    fn fill(&self, (_, icon, name): &FolderCell, node: Node) {
        let (shape, title) = match node.place.folder() {
            None => (Icon::picture(), node.place.title()),
            folder if folder == self.home.as_deref() => (Icon::home(), "Home".into()),
            Some(_) => (Icon::folder(), node.place.title()),
        };
        icon.set_icon(Some(shape));
        name.set_text(title);
    }

    fn menu(self: &Rc<Self>, node: Node) -> Menu {
        let menu = Menu::new().action("Reload Folders", bind(self, Self::reload));
        match node.place {
            Place::Folder(folder) if self.added.borrow().contains(&folder) => {
                let remove = bind!(self, |this| this.change_added(|added| added.retain(|each| *each != folder)));
                menu.action("Remove from Sidebar", remove)
            }
            _ => menu,
        }
    }
}

impl Node {
    fn root(place: Place) -> Self {
        Self { root: place.clone(), place }
    }

    fn contains(&self, other: &Self) -> bool {
        let folders = self.place.folder().zip(other.place.folder());
        self.root == other.root && folders.is_some_and(|(outer, inner)| inner.starts_with(outer))
    }
}

fn cell() -> FolderCell {
    let (icon, name) = (IconView::default(), Label::default());
    icon.set_color(Color::ACCENT);
    (Stack::row().gap(7.0).with_sized(&icon, Sizing::Rigid).with(&name), icon, name)
}
