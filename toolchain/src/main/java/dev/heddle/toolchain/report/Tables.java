package dev.heddle.toolchain.report;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.tr;

import j2html.tags.DomContent;
import j2html.tags.specialized.TdTag;
import java.util.List;

/** The page's few layouts. */
final class Tables {
    private Tables() {}

    static DomContent of(List<String> headings, List<? extends DomContent> rows) {
        return div(table(thead(tr(each(headings, heading -> th(heading)))), tbody().with(rows)))
                .withClass("scrolls");
    }

    static TdTag number(Object value) {
        return td(value.toString()).withClass("number");
    }

    /** Side by side where there is room. */
    static DomContent columns(DomContent left, DomContent right) {
        return div(left, right).withClass("columns");
    }
}
