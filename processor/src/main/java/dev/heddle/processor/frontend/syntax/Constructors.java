package dev.heddle.processor.frontend.syntax;

import static dev.heddle.processor.frontend.syntax.Sources.child;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Function;
import dev.heddle.processor.frontend.function.Local;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.function.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;

/**
 * Translates the constructor of a record or an enum to a function that returns the fields. It hands over to another,
 * or assigns every field, or is compact and leaves them in its parameters. An enum's takes the ordinal first.
 */
final class Constructors {
    private final Scope scope;
    private final Sources sources;
    private final List<VariableElement> fields;

    Constructors(Scope scope) {
        this.scope = scope;
        sources = scope.sources;
        fields = fields(scope.types, scope.owner);
    }

    /** The instance fields that kernels can read. */
    static List<VariableElement> fields(JavaTypes types, TypeElement owner) {
        return ElementFilter.fieldsIn(owner.getEnclosedElements()).stream()
                .filter(field -> !field.getModifiers().contains(Modifier.STATIC)
                        && field.getModifiers().contains(Modifier.FINAL)
                        && types.admits(field.asType()))
                .toList();
    }

    Function translate(TreePath declaration) {
        MethodTree tree = (MethodTree) declaration.getLeaf();
        boolean isEnum = scope.owner.getKind() == ElementKind.ENUM;
        List<Element> given = tree.getParameters().stream()
                .map(parameter -> sources.element(child(declaration, parameter)))
                .filter(parameter -> scope.types.admits(parameter.asType()))
                .toList();
        List<Local> parameters = Stream.concat(isEnum ? Stream.of(scope.owner) : Stream.empty(), given.stream())
                .map(scope::declare)
                .toList();
        TreePath body = child(declaration, tree.getBody());
        List<? extends StatementTree> all = tree.getBody().getStatements();
        int chained = IntStream.range(0, all.size())
                .filter(i -> chainedCall(child(body, all.get(i))).isPresent())
                .findFirst()
                .orElse(-1);
        Term prologue = scope.statements.translateAll(body, all.subList(0, Math.max(0, chained)));
        Optional<TreePath> handOver = chained < 0
                ? Optional.empty()
                : chainedCall(child(body, all.get(chained)))
                        .filter(call -> Sources.owner(sources.element(call)).equals(scope.owner));
        boolean compact = !isEnum && handOver.isEmpty() && fields.stream().noneMatch(scope::isAssigned);
        Term start = compact ? Term.nothing() : handOver.map(this::handOver).orElseGet(() -> initialisers(declaration));
        Term result = compact
                ? new Term.Struct(
                        fields.stream()
                                .map(field -> field.getSimpleName().toString())
                                .toList(),
                        given.stream()
                                .map(parameter -> scope.read(parameter, body))
                                .toList())
                : scope.fields(body);
        Jumps.Exit exit = new Jumps.Exit(
                "constructor", isEnum ? sources.typeUtilities.getNullType() : scope.owner.asType(), result);
        return new Function(
                parameters,
                Term.sequence(
                        prologue, start, scope.statements.body(body, all.subList(chained + 1, all.size()), exit)));
    }

    /** {@code this(...)} or {@code super(...)}. */
    private Optional<TreePath> chainedCall(TreePath statement) {
        return statement.getLeaf() instanceof ExpressionStatementTree tree
                        && tree.getExpression() instanceof MethodInvocationTree
                ? Optional.of(child(statement, tree.getExpression()))
                        .filter(call -> sources.element(call).getKind() == ElementKind.CONSTRUCTOR)
                : Optional.empty();
    }

    private Term handOver(TreePath call) {
        ExecutableElement other = (ExecutableElement) sources.element(call);
        List<Term> arguments = new ArrayList<>(
                new Calls(scope).arguments(call, other, ((MethodInvocationTree) call.getLeaf()).getArguments()));
        if (scope.has(scope.owner)) {
            arguments.add(0, scope.self(call));
        }
        Site site = sources.site(call);
        return Scope.holding(
                new Term.Statement(site, new Term.Call(sources.reference(other), arguments, site)),
                built -> Term.sequence(fields.stream()
                        .<Term>map(field -> new Term.Let(
                                scope.declare(field),
                                new Term.Field(built, field.getSimpleName().toString(), site)))
                        .toList()));
    }

    private Term initialisers(TreePath constructor) {
        TreePath owner = constructor.getParentPath();
        for (Tree member : ((ClassTree) owner.getLeaf()).getMembers()) {
            if (member instanceof BlockTree block && !block.isStatic()) {
                throw sources.refusal(child(owner, block), Message.CONSTRUCT, "an instance initialiser");
            }
        }
        List<Term> terms = new ArrayList<>();
        for (VariableElement field : fields) {
            Term value = sources.declaration(field)
                    .flatMap(path -> Optional.ofNullable(((VariableTree) path.getLeaf()).getInitializer())
                            .map(initialiser -> scope.expressions.named(child(path, initialiser), field)))
                    .orElseGet(() -> JavaTypes.zero(field.asType()));
            terms.add(new Term.Let(scope.declare(field), value));
        }
        return Term.sequence(terms);
    }
}
