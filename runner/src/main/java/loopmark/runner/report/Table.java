package loopmark.runner.report;

import java.util.List;

/** A table of plain text, which each output format escapes and lays out in its own way. */
public record Table(String title, List<Cell> headings, List<Row> rows) {
    /** One line of a table; the numbers of an invalid one are never drawn as clean ones. */
    public record Row(boolean invalid, List<Cell> cells) {}

    /**
     * One cell of a table.
     *
     * @param detail smaller text, such as an interval
     * @param tone a verdict, or {@code invalid} or {@code skipped}; empty for most cells
     */
    public record Cell(String text, String detail, boolean numeric, String tone) {
        static final Cell BLANK = number("", "");

        public static Cell text(String text) {
            return new Cell(text, "", false, "");
        }

        public static Cell number(String text, String detail) {
            return new Cell(text, detail, true, "");
        }

        static Cell badge(String tone, String text, String detail) {
            return new Cell(text, detail, false, tone);
        }

        Cell brief() {
            return new Cell(text, "", numeric, tone);
        }

        String whole() {
            return text + Figures.bracket(detail);
        }
    }
}
