package dev.heddle.processor.c;

import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.loop.LoopEntry;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.Memory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lays out one function or entry in several files at once. Most statements read the same in every dialect, so a statement
 * is printed again for the other files only if the first file had a say in it.
 */
final class FunctionPrinter {
    private static final String INDENT = "    ";

    /** The function in one file. */
    private record Listing(SourceFile file, StatementPrinter printer, List<String> lines) {}

    private final List<SourceFile> files;
    private final List<Listing> listings = new ArrayList<>();
    private final Scope scope = new Scope();
    private final Set<LoopFunction> called = new HashSet<>();
    private Stmt.@Nullable Line javaLine;
    private @Nullable String namedFile;
    private String indent = "";

    private FunctionPrinter(List<SourceFile> files) {
        this.files = files;
        for (SourceFile file : files) {
            listings.add(new Listing(file, new StatementPrinter(file, scope), new ArrayList<>()));
        }
    }

    /** Adds an entry to the files, after any function that it calls and they lack. */
    static void print(LoopEntry entry, List<SourceFile> files) {
        FunctionPrinter printer = new FunctionPrinter(files);
        printer.entry(entry);
        for (Listing listing : printer.listings) {
            listing.file.addEntry(listing.lines);
        }
    }

    private void entry(LoopEntry entry) {
        scope.findMovable(entry.statements(), entry.parameters());
        Set<Memory> shared = Memory.sharedBy(entry.statements());
        for (Listing listing : listings) {
            open(listing, listing.printer.start(entry, shared));
        }
        indent = INDENT;
        statements(entry.statements());
        close();
    }

    private void function(LoopFunction function) {
        scope.findMovable(function.body().statements(), function.ambients());
        for (Listing listing : listings) {
            open(listing, listing.printer.start(function));
        }
        indent = INDENT;
        statements(function.body().statements());
        printInEach(printer -> printer.results(function));
        close();
        if (namedFile != null) {
            addToAll(SourceFile.END_OF_JAVA);
        }
    }

    private void define(LoopFunction function) {
        List<SourceFile> lacking =
                files.stream().filter(file -> !file.defines(function)).toList();
        if (!lacking.isEmpty()) {
            FunctionPrinter printer = new FunctionPrinter(lacking);
            printer.function(function);
            for (Listing listing : printer.listings) {
                listing.file.define(function, listing.lines);
            }
        }
    }

    private void statements(List<Stmt> statements) {
        for (int i = 0; i < statements.size(); i++) {
            statement(statements.get(i));
        }
    }

    private void statement(Stmt statement) {
        if (statement instanceof Stmt.Line line) {
            javaLine = line;
        } else if (statement instanceof Stmt.If branch) {
            open(branch);
            statements(branch.ifTrue());
            if (!branch.ifFalse().isEmpty()) {
                addToAll(indent.substring(INDENT.length()) + "} else {");
                statements(branch.ifFalse());
            }
            close();
        } else if (statement instanceof Stmt.Block block) {
            open(block);
            statements(block.body());
            close();
            land(block.label());
        } else if (statement instanceof Stmt.Loop loop) {
            loop(loop, loop.label(), loop.body());
            land(loop.label());
        } else if (statement instanceof LoopStmt.For loop) {
            addToAll("#pragma unroll 1");
            loop(loop, null, loop.body());
        } else {
            if (statement instanceof LoopStmt.Call call && called.add(call.function())) {
                define(call.function());
            }
            print(statement);
        }
    }

    private void loop(Stmt head, @Nullable Label label, List<Stmt> body) {
        Label outer = scope.enterLoop(label);
        open(head);
        statements(body);
        close();
        scope.enterLoop(outer);
    }

    private void land(Label label) {
        if (scope.isJumpedTo(label)) {
            addToAll(indent + scope.end(label) + ":;");
        }
    }

    private static void open(Listing listing, List<String> start) {
        listing.lines.add(start.get(0));
        for (String line : start.subList(1, start.size())) {
            listing.lines.add(INDENT + line);
        }
    }

    private void open(Stmt head) {
        print(head);
        indent += INDENT;
    }

    private void close() {
        indent = indent.substring(INDENT.length());
        addToAll(indent + "}");
    }

    private void print(Stmt statement) {
        Listing first = listings.get(0);
        int consultations = first.file.consultations();
        List<String> lines = first.printer.print(statement);
        if (first.file.consultations() != consultations) {
            printInEach(printer -> printer == first.printer ? lines : printer.print(statement));
            return;
        }
        for (int i = 0; i < lines.size(); i++) {
            if (javaLine != null && javaLine.line() > 0) {
                addToAll(directive(javaLine));
            }
            addToAll(indent.concat(lines.get(i)));
        }
    }

    private void printInEach(Function<StatementPrinter, List<String>> spelling) {
        String namedBefore = namedFile;
        for (Listing listing : listings) {
            namedFile = namedBefore;
            for (String line : spelling.apply(listing.printer)) {
                if (javaLine != null && javaLine.line() > 0) {
                    listing.lines.add(directive(javaLine));
                }
                listing.lines.add(indent.concat(line));
            }
        }
    }

    /** A directive numbers only the next line as asked, so each line from Java gets its own. */
    private String directive(Stmt.Line line) {
        boolean named = line.file().equals(namedFile);
        namedFile = line.file();
        return "#line " + line.line() + (named ? "" : " " + Literals.quoted(line.file()));
    }

    private void addToAll(String line) {
        for (int i = 0; i < listings.size(); i++) {
            listings.get(i).lines.add(line);
        }
    }
}
