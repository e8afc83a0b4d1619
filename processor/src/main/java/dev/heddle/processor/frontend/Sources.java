package dev.heddle.processor.frontend;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.runtime.format.KernelFacts;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** The syntax trees of one compilation, typed on demand. */
final class Sources {
    private final Trees trees;
    private final Map<Element, Map<Element, TreePath>> members = new HashMap<>();
    private final Map<Tree, Reassignments> reassignments = new HashMap<>();
    private final Map<CompilationUnitTree, String> fileNames = new HashMap<>();

    Sources(Trees trees) {
        this.trees = trees;
    }

    /** The typed declaration of a method, constructor or field, unless it comes from a class file or is implicit. */
    Optional<TreePath> declaration(Element member) {
        return Optional.ofNullable(
                membersOf(Objects.requireNonNull(member.getEnclosingElement())).get(member));
    }

    boolean hasSource(TypeElement type) {
        return !membersOf(type).isEmpty();
    }

    Optional<CompilationUnitTree> unit(TypeElement type) {
        return membersOf(type).values().stream().findFirst().map(TreePath::getCompilationUnit);
    }

    /** Indexed by class, since javac searches a whole file for each declaration that it is asked for. */
    private Map<Element, TreePath> membersOf(Element owner) {
        return members.computeIfAbsent(owner, type -> {
            Map<Element, TreePath> found = new HashMap<>();
            TreePath path = trees.getPath(type);
            if (path != null && path.getLeaf() instanceof ClassTree tree) {
                // Asked for the element of a tree that has none, javac types the whole class around it.
                trees.getElement(new TreePath(path, tree.getModifiers()));
                for (Tree member : tree.getMembers()) {
                    TreePath memberPath = new TreePath(path, member);
                    findElement(memberPath).ifPresent(element -> found.put(element, memberPath));
                }
            }
            return found;
        });
    }

    Optional<Element> findElement(TreePath path) {
        return Optional.ofNullable(trees.getElement(path));
    }

    Element element(TreePath path) {
        return findElement(path).orElseThrow(Refusal::silent);
    }

    Optional<TypeMirror> findType(TreePath path) {
        return Optional.ofNullable(trees.getTypeMirror(path)).filter(type -> type.getKind() != TypeKind.ERROR);
    }

    TypeMirror type(TreePath path) {
        return findType(path).orElseThrow(Refusal::silent);
    }

    Reassignments reassignments(TreePath declaration) {
        return reassignments.computeIfAbsent(declaration.getLeaf(), tree -> new Reassignments(this, declaration));
    }

    Stmt.Line line(TreePath path) {
        CompilationUnitTree unit = path.getCompilationUnit();
        long start = trees.getSourcePositions().getStartPosition(unit, path.getLeaf());
        int line = start < 0 ? 1 : (int) unit.getLineMap().getLineNumber(start);
        return new Stmt.Line(fileNames.computeIfAbsent(unit, SourceFile::fileName), line);
    }

    /** Empty for a method that javac has made up. */
    Optional<KernelFacts.Method> span(TreePath method) {
        CompilationUnitTree unit = method.getCompilationUnit();
        long end = trees.getSourcePositions().getEndPosition(unit, method.getLeaf());
        return end <= 0
                ? Optional.empty()
                : Optional.of(new KernelFacts.Method(
                        new SourceFile(unit).path(), line(method).line(), (int)
                                unit.getLineMap().getLineNumber(end - 1)));
    }

    Failure failure(Failure.Kind kind, String subject, TreePath place) {
        Stmt.Line line = line(place);
        return new Failure(kind, subject, line.file(), line.line());
    }

    static TreePath child(TreePath parent, Tree child) {
        return new TreePath(parent, child);
    }

    /** The expression inside any parentheses. */
    static TreePath bare(TreePath path) {
        return path.getLeaf() instanceof ParenthesizedTree tree ? bare(child(path, tree.getExpression())) : path;
    }

    /** What a tree assigns to, if it is an assignment, an increment or a decrement. */
    static Optional<ExpressionTree> assigned(Tree tree) {
        if (tree instanceof AssignmentTree assignment) {
            return Optional.of(assignment.getVariable());
        } else if (tree instanceof CompoundAssignmentTree assignment) {
            return Optional.of(assignment.getVariable());
        }
        return switch (tree.getKind()) {
            case PREFIX_INCREMENT, PREFIX_DECREMENT, POSTFIX_INCREMENT, POSTFIX_DECREMENT ->
                Optional.of(((UnaryTree) tree).getExpression());
            default -> Optional.empty();
        };
    }
}
