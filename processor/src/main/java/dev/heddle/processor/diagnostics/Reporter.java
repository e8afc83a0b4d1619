package dev.heddle.processor.diagnostics;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.tools.Diagnostic;

/**
 * Holds errors back until {@link #flush}. An error printed during a processing round would stop javac before it types
 * the bodies, and their errors would take a second run. Places are kept as trees, which outlive rounds as elements do
 * not. An error is printed once, however many kernels inline its helper.
 */
public final class Reporter {
    private record Entry(CompilationUnitTree unit, Tree tree, Problem problem) {}

    private final Trees trees;
    private final Set<Entry> seen = new HashSet<>();
    private final List<Entry> pending = new ArrayList<>();

    public Reporter(Trees trees) {
        this.trees = trees;
    }

    /** The element must have source in this compilation. */
    public void error(Element element, Problem problem) {
        error(trees.getPath(element), problem);
    }

    public void error(TreePath place, Problem problem) {
        Entry entry = new Entry(place.getCompilationUnit(), place.getLeaf(), problem);
        if (seen.add(entry)) {
            pending.add(entry);
        }
    }

    public boolean hasErrors() {
        return !seen.isEmpty();
    }

    public void flush() {
        for (Entry entry : pending) {
            trees.printMessage(Diagnostic.Kind.ERROR, entry.problem().tagged(), entry.tree(), entry.unit());
        }
        pending.clear();
    }
}
