package dev.heddle.processor.frontend;

import static dev.heddle.processor.frontend.Sources.child;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/**
 * Finds code that might change a table after its initialiser. It follows the array through variables, arguments and
 * results in all the sources of the compilation, and takes anything that it cannot follow for a change.
 */
final class TableChanges {
    /** Methods that neither change nor keep any array that they are given, or any of its rows. */
    private static final Set<String> DEEP_READERS = Set.of(
            "java.util.Arrays.deepEquals",
            "java.util.Arrays.deepHashCode",
            "java.util.Arrays.deepToString",
            "java.util.Arrays.equals",
            "java.util.Arrays.hashCode",
            "java.util.Arrays.toString",
            "dev.heddle.runtime.Device.copyOf",
            "dev.heddle.runtime.Grid.copyFrom");

    /** Methods that only read their first argument, but would hand out its rows if it had any. */
    private static final Set<String> FLAT_READERS = Set.of(
            "java.lang.System.arraycopy",
            "java.util.Arrays.binarySearch",
            "java.util.Arrays.copyOf",
            "java.util.Arrays.copyOfRange",
            "java.util.Arrays.stream",
            "java.util.stream.DoubleStream.of",
            "java.util.stream.IntStream.of",
            "java.util.stream.LongStream.of");

    private final Sources sources;
    private final Collection<CompilationUnitTree> units;
    private final Map<CompilationUnitTree, Map<String, List<TreePath>>> names = new HashMap<>();

    TableChanges(Sources sources, Collection<CompilationUnitTree> units) {
        this.sources = sources;
        this.units = units;
    }

    /** The first such place. */
    Optional<TreePath> find(Element table, TreePath declaration) {
        return new Search().follow(table, declaration);
    }

    private Map<String, List<TreePath>> namesIn(CompilationUnitTree unit) {
        return names.computeIfAbsent(unit, unused -> {
            Map<String, List<TreePath>> found = new HashMap<>();
            new TreePathScanner<@Nullable Void, @Nullable Void>() {
                @Override
                public @Nullable Void scan(@Nullable Tree tree, @Nullable Void nothing) {
                    CharSequence name = tree instanceof IdentifierTree identifier
                            ? identifier.getName()
                            : tree instanceof MemberSelectTree select
                                    ? select.getIdentifier()
                                    : tree instanceof MemberReferenceTree reference ? reference.getName() : null;
                    if (tree != null && name != null) {
                        found.computeIfAbsent(name.toString(), key -> new ArrayList<>())
                                .add(child(getCurrentPath(), tree));
                    }
                    return tree instanceof ImportTree ? null : super.scan(tree, null);
                }
            }.scan(new TreePath(unit), null);
            return found;
        });
    }

    private final class Search {
        private final Set<Element> followed = new HashSet<>();

        /** Checks every use of a variable that holds the array, or every call of a method that returns it. */
        Optional<TreePath> follow(Element holder, TreePath from) {
            if (!followed.add(holder)) {
                return Optional.empty();
            }
            boolean member = holder.getKind().isField() || holder instanceof ExecutableElement;
            Set<CompilationUnitTree> scope = new LinkedHashSet<>(List.of(from.getCompilationUnit()));
            if (member && !holder.getModifiers().contains(Modifier.PRIVATE)) {
                scope.addAll(units);
            }
            for (CompilationUnitTree unit : scope) {
                for (TreePath use :
                        namesIn(unit).getOrDefault(holder.getSimpleName().toString(), List.of())) {
                    if (sources.findElement(use).equals(Optional.of(holder))) {
                        Optional<TreePath> change = use.getLeaf() instanceof MemberReferenceTree
                                ? Optional.of(use)
                                : check(holder instanceof ExecutableElement ? use.getParentPath() : use);
                        if (change.isPresent()) {
                            return change;
                        }
                    }
                }
            }
            return Optional.empty();
        }

        /** Checks what is done with an expression that gives the array or one of its rows. */
        private Optional<TreePath> check(TreePath value) {
            TreePath user = value.getParentPath();
            Tree tree = user.getLeaf();
            return switch (tree.getKind()) {
                case EXPRESSION_STATEMENT, EQUAL_TO, NOT_EQUAL_TO, PLUS -> Optional.empty();
                case PARENTHESIZED, CONDITIONAL_EXPRESSION, TYPE_CAST -> check(user);
                case CASE, YIELD -> check(enclosing(user, SwitchExpressionTree.class::isInstance));
                case ARRAY_ACCESS ->
                    isAssigned(user) ? Optional.of(user) : hasRows(value) ? check(user) : Optional.empty();
                case MEMBER_SELECT ->
                    ((MemberSelectTree) tree).getIdentifier().contentEquals("clone") && hasRows(value)
                            ? check(user.getParentPath())
                            : Optional.empty();
                case ENHANCED_FOR_LOOP ->
                    hasRows(value) ? stored(child(user, ((EnhancedForLoopTree) tree).getVariable())) : Optional.empty();
                case VARIABLE -> stored(user);
                case ASSIGNMENT ->
                    isAssigned(value)
                            ? Optional.empty()
                            : stored(Sources.bare(child(user, ((AssignmentTree) tree).getVariable())))
                                    .or(() -> check(user));
                case METHOD_INVOCATION -> passed(value, user, (MethodInvocationTree) tree);
                case RETURN -> returned(user);
                default -> Optional.of(value);
            };
        }

        private Optional<TreePath> stored(TreePath target) {
            Element variable = sources.findElement(target).orElse(null);
            // A record's field comes out again through an accessor that has no source.
            return variable instanceof VariableElement
                            && (!variable.getKind().isField()
                                    || variable.getModifiers().contains(Modifier.STATIC))
                    ? follow(variable, target)
                    : Optional.of(target);
        }

        private Optional<TreePath> passed(TreePath value, TreePath call, MethodInvocationTree tree) {
            if (!(sources.findElement(call).orElse(null) instanceof ExecutableElement method)
                    || sources.findType(call).isEmpty()) {
                return Optional.empty();
            }
            int position = tree.getArguments().indexOf(value.getLeaf());
            String name = method.getEnclosingElement() + "." + method.getSimpleName();
            if (DEEP_READERS.contains(name) || (FLAT_READERS.contains(name) && position == 0 && !hasRows(value))) {
                return Optional.empty();
            }
            TreePath declaration = sources.declaration(method).orElse(null);
            if (declaration == null
                    || !isOnlyImplementation(method)
                    || (position >= method.getParameters().size() - 1
                            && Calls.isSpread(sources, call, method, tree.getArguments()))) {
                return Optional.of(value);
            }
            return stored(child(
                    declaration,
                    ((MethodTree) declaration.getLeaf()).getParameters().get(position)));
        }

        private Optional<TreePath> returned(TreePath exit) {
            TreePath owner =
                    enclosing(exit, tree -> tree instanceof MethodTree || tree instanceof LambdaExpressionTree);
            return sources.findElement(owner).orElse(null) instanceof ExecutableElement method
                            && isOnlyImplementation(method)
                    ? follow(method, owner)
                    : Optional.of(exit);
        }

        private boolean hasRows(TreePath value) {
            return sources.findType(value).filter(type -> Calls.rank(type) != 1).isPresent();
        }
    }

    private static TreePath enclosing(TreePath path, Predicate<Tree> test) {
        return test.test(path.getLeaf()) ? path : enclosing(path.getParentPath(), test);
    }

    private static boolean isOnlyImplementation(ExecutableElement method) {
        Set<Modifier> modifiers = method.getModifiers();
        return method.getKind() == ElementKind.METHOD
                && !modifiers.contains(Modifier.NATIVE)
                && (modifiers.contains(Modifier.STATIC)
                        || modifiers.contains(Modifier.PRIVATE)
                        || Objects.requireNonNull(method.getEnclosingElement()).getKind() == ElementKind.RECORD);
    }

    private static boolean isAssigned(TreePath path) {
        TreePath parent = path.getParentPath();
        return parent.getLeaf() instanceof ParenthesizedTree
                ? isAssigned(parent)
                : Sources.assigned(parent.getLeaf())
                        .filter(path.getLeaf()::equals)
                        .isPresent();
    }
}
