package dev.heddle.processor.frontend.syntax;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import dev.heddle.annotations.KernelLibrary;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.store.StoredClasses;
import dev.heddle.runtime.format.KernelFacts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** The syntax trees of one compilation, typed on demand, and what it can reach of other compilations. */
final class Sources {
    final Elements elements;
    final Types typeUtilities;
    final StoredClasses stored;
    private final Trees trees;
    private final Map<Element, Map<Element, TreePath>> members = new HashMap<>();
    private final Map<Element, TreePath> classes = new HashMap<>();
    private final Map<CompilationUnitTree, String> fileNames = new HashMap<>();

    Sources(Trees trees, Elements elements, Types typeUtilities, StoredClasses stored) {
        this.trees = trees;
        this.elements = elements;
        this.typeUtilities = typeUtilities;
        this.stored = stored;
    }

    /** Types a file, and gives its classes, the local and anonymous ones too. */
    List<TypeElement> enter(CompilationUnitTree unit) {
        List<TypeElement> found = new ArrayList<>();
        new TreePathScanner<@Nullable Void, @Nullable Void>() {
            @Override
            public @Nullable Void visitClass(ClassTree tree, @Nullable Void nothing) {
                // Asked for the element of a tree that has none, javac types the whole class around it.
                trees.getElement(child(getCurrentPath(), tree.getModifiers()));
                if (trees.getElement(getCurrentPath()) instanceof TypeElement type) {
                    classes.put(type, getCurrentPath());
                    found.add(type);
                }
                return super.visitClass(tree, null);
            }
        }.scan(new TreePath(unit), null);
        return found;
    }

    /** The declaration of a method, constructor or field, unless it comes from a class file or is implicit. */
    Optional<TreePath> declaration(Element member) {
        return Optional.ofNullable(membersOf(owner(member)).get(member));
    }

    Optional<TreePath> classTree(TypeElement type) {
        return Optional.ofNullable(classes.get(type));
    }

    /** Indexed by class, since javac searches a whole file for each declaration that it is asked for. */
    private Map<Element, TreePath> membersOf(TypeElement owner) {
        return members.computeIfAbsent(owner, type -> {
            Map<Element, TreePath> found = new HashMap<>();
            classTree(owner).ifPresent(path -> {
                for (Tree member : ((ClassTree) path.getLeaf()).getMembers()) {
                    findElement(child(path, member)).ifPresent(element -> found.put(element, child(path, member)));
                }
            });
            return found;
        });
    }

    boolean hasCode(TypeElement type) {
        return classes.containsKey(type) || stored.file(name(type)).isPresent();
    }

    /** Whether kernels may use the class's members: it is of this module, or a library. */
    boolean isOffered(TypeElement type) {
        return classes.containsKey(type)
                || isLibrary(type)
                || stored.file(name(type)).filter(StoredClasses.File::own).isPresent();
    }

    static boolean isLibrary(@Nullable Element type) {
        return type != null
                && (type.getAnnotation(KernelLibrary.class) != null || isLibrary(type.getEnclosingElement()));
    }

    static TypeElement owner(Element member) {
        return (TypeElement) Objects.requireNonNull(member.getEnclosingElement());
    }

    String name(TypeElement type) {
        return elements.getBinaryName(type).toString();
    }

    Reference reference(Element member) {
        return new Reference(name(owner(member)), key(member));
    }

    /** A member that the code at this place uses. */
    Reference offered(Element member, TreePath use) {
        if (!isOffered(owner(member)) || member.getModifiers().contains(Modifier.NATIVE)) {
            throw refusal(use, Message.NO_SOURCE, reference(member).describe());
        }
        return reference(member);
    }

    String key(Element member) {
        if (member instanceof ExecutableElement method) {
            return method.getParameters().stream()
                            .map(parameter -> descriptor(parameter.asType()))
                            .collect(Collectors.joining("", method.getSimpleName() + "(", ")"))
                    + descriptor(method.getReturnType());
        }
        return member.getSimpleName() + ":" + descriptor(member.asType());
    }

    private String descriptor(TypeMirror type) {
        return switch (type.getKind()) {
            case BOOLEAN -> "Z";
            case LONG -> "J";
            case BYTE, SHORT, CHAR, INT, FLOAT, DOUBLE, VOID ->
                type.getKind().name().substring(0, 1);
            case ARRAY -> "[" + descriptor(((ArrayType) type).getComponentType());
            default ->
                typeUtilities.asElement(typeUtilities.erasure(type)) instanceof TypeElement element
                        ? "L" + name(element).replace('.', '/') + ";"
                        : "L;";
        };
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

    Site site(TreePath path) {
        CompilationUnitTree unit = path.getCompilationUnit();
        long start = trees.getSourcePositions().getStartPosition(unit, path.getLeaf());
        int line = start < 0 ? 1 : (int) unit.getLineMap().getLineNumber(start);
        return new Site(fileNames.computeIfAbsent(unit, SourceFile::fileName), line, path);
    }

    /** An access fails on the line of its subscript, and is refused as a whole. */
    Site accessSite(TreePath access) {
        Site subscript = site(child(access, ((ArrayAccessTree) access.getLeaf()).getIndex()));
        return new Site(subscript.file(), subscript.line(), access);
    }

    Refusal refusal(TreePath place, Message message, Object... arguments) {
        return Refusal.at(site(place), message, arguments);
    }

    /** Empty for a method that javac has made up. */
    Optional<KernelFacts.Method> span(TreePath method) {
        CompilationUnitTree unit = method.getCompilationUnit();
        long end = trees.getSourcePositions().getEndPosition(unit, method.getLeaf());
        return end <= 0
                ? Optional.empty()
                : Optional.of(new KernelFacts.Method(
                        new SourceFile(unit).path(), site(method).line(), (int)
                                unit.getLineMap().getLineNumber(end - 1)));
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
