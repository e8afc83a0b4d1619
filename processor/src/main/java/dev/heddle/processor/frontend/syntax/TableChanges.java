package dev.heddle.processor.frontend.syntax;

import static dev.heddle.processor.frontend.syntax.Sources.child;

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
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Member;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.signature.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;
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

    /** Refuses a field for the first such place, if it is an array. An enum's may also change under a parameter's name. */
    Optional<Refusal> refusal(VariableElement field) {
        Stream<VariableElement> parameters = field.getModifiers().contains(Modifier.STATIC)
                ? Stream.empty()
                : ElementFilter.constructorsIn(Sources.owner(field).getEnclosedElements()).stream()
                        .flatMap(constructor -> constructor.getParameters().stream());
        return Stream.concat(Stream.of(field), parameters)
                .filter(holder -> JavaTypes.rank(field.asType()) > 0 && JavaTypes.rank(holder.asType()) > 0)
                .flatMap(holder -> new Search(null).follow(holder, sources.declaration(field)).stream())
                .findFirst()
                .map(sources::site)
                .map(site -> Refusal.at(site, Message.TABLE_CHANGED, Names.qualified(field), site.file(), site.line()));
    }

    /** What is stored with a method, so that other compilations can follow a table through it. */
    Member.ArrayUse arrayUse(ExecutableElement method) {
        Optional<TreePath> declaration = sources.declaration(method).filter(path -> isOnlyImplementation(method));
        List<Integer> read = new ArrayList<>();
        List<Integer> returned = new ArrayList<>();
        for (int i = 0; declaration.isPresent() && i < method.getParameters().size(); i++) {
            Search search = new Search(method);
            VariableElement parameter = method.getParameters().get(i);
            if (JavaTypes.rank(parameter.asType()) > 0
                    && search.follow(parameter, declaration).isEmpty()) {
                read.add(i);
                if (search.returnedByRoot) {
                    returned.add(i);
                }
            }
        }
        return new Member.ArrayUse(read, returned);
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

        /** The method whose parameter is followed, if it is one. Its callers are not looked at. */
        private final @Nullable ExecutableElement root;

        private boolean returnedByRoot;

        Search(@Nullable ExecutableElement root) {
            this.root = root;
        }

        /** Checks every use of a variable that holds the array, or every call of a method that returns it. */
        Optional<TreePath> follow(Element holder, Optional<TreePath> from) {
            if (!followed.add(holder)) {
                return Optional.empty();
            }
            boolean member = holder.getKind().isField() || holder instanceof ExecutableElement;
            Set<CompilationUnitTree> scope = new LinkedHashSet<>();
            from.map(TreePath::getCompilationUnit).ifPresent(scope::add);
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
                                    || variable.getModifiers().contains(Modifier.STATIC)
                                    || Sources.owner(variable).getKind() == ElementKind.ENUM)
                    ? follow(variable, Optional.of(target))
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
            if (name.equals("java.util.Objects.requireNonNull")) {
                return check(call);
            }
            if (position >= method.getParameters().size() - 1
                    && Calls.isSpread(sources, call, method, tree.getArguments())) {
                return Optional.of(value);
            }
            TreePath declaration = sources.declaration(method).orElse(null);
            if (declaration == null) {

                Member.ArrayUse use = sources.stored
                        .find(sources.reference(method))
                        .map(Member::arrays)
                        .orElse(Member.ArrayUse.NONE);
                return !use.read().contains(position)
                        ? Optional.of(value)
                        : use.returned().contains(position) ? check(call) : Optional.empty();
            } else if (!isOnlyImplementation(method)) {
                return Optional.of(value);
            }
            return stored(child(
                    declaration,
                    ((MethodTree) declaration.getLeaf()).getParameters().get(position)));
        }

        private Optional<TreePath> returned(TreePath exit) {
            TreePath owner =
                    enclosing(exit, tree -> tree instanceof MethodTree || tree instanceof LambdaExpressionTree);
            if (!(sources.findElement(owner).orElse(null) instanceof ExecutableElement method)
                    || !isOnlyImplementation(method)) {
                return Optional.of(exit);
            } else if (method.equals(root)) {
                returnedByRoot = true;
                return Optional.empty();
            }
            return follow(method, Optional.of(owner));
        }

        private boolean hasRows(TreePath value) {
            return sources.findType(value)
                    .filter(type -> JavaTypes.rank(type) != 1)
                    .isPresent();
        }
    }

    private static TreePath enclosing(TreePath path, Predicate<Tree> test) {
        return test.test(path.getLeaf()) ? path : enclosing(path.getParentPath(), test);
    }

    private boolean isOnlyImplementation(ExecutableElement method) {
        TypeElement owner = Sources.owner(method);
        Set<Modifier> modifiers = method.getModifiers();
        return method.getKind() == ElementKind.METHOD
                && !modifiers.contains(Modifier.NATIVE)
                && (modifiers.contains(Modifier.STATIC)
                        || modifiers.contains(Modifier.PRIVATE)
                        || owner.getKind() == ElementKind.RECORD
                        || (owner.getKind() == ElementKind.ENUM
                                && owner.getNestingKind() != NestingKind.ANONYMOUS
                                && !new Enums(sources).isOverridden(owner, method)));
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
