//! Giving a flow the font and the scale of the view that shows it.

use crate::text::TextFlow;
use crate::tree::View;

impl View {
    /// Gives `flow` this view's font and scale factor, and `width` to wrap in. Call it before you measure or draw the
    /// flow. It does no work if none of the three has changed.
    pub fn fit_text(&self, flow: &mut TextFlow, width: Option<f64>) {
        flow.set_font(self.theme().text_style());
        flow.set_scale_factor(self.scale_factor());
        flow.set_width(width);
    }
}
