package dev.heddle.processor.frontend.syntax;

import static dev.heddle.processor.frontend.syntax.Sources.child;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.ClassCode;
import dev.heddle.processor.frontend.function.Function;
import dev.heddle.processor.frontend.function.Local;
import dev.heddle.processor.frontend.function.Member;
import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.frontend.store.StoredCode;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.signature.Names;
import dev.heddle.processor.signature.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.util.ElementFilter;

/** Translates those members of one class whose signatures are in the language. */
final class ClassTranslation {
    private final Sources sources;
    private final TableChanges changes;
    private final JavaTypes types;
    private final Enums enums;
    private final TypeElement owner;
    private final TreePath tree;
    private final String path;
    private final List<Member> members = new ArrayList<>();
    private boolean reachable;

    private interface Translation {
        Function translate(Scope scope);
    }

    ClassTranslation(Sources sources, TableChanges changes, TypeElement owner) {
        this.sources = sources;
        this.changes = changes;
        this.owner = owner;
        types = new JavaTypes(sources);
        enums = new Enums(sources);
        tree = sources.classTree(owner).orElseThrow();
        path = new SourceFile(tree.getCompilationUnit()).path();
    }

    /** Never throws, since the class may be no valid Java, or of no concern to any kernel. */
    ClassCode translateIfValid() {
        try {
            translate();
        } catch (RuntimeException erroneous) {
            members.clear();
        }
        return ClassCode.of(sources.name(owner), path, members);
    }

    private void translate() {
        boolean isValue = ValueType.of(owner.asType()).isPresent();
        boolean isEnum = owner.getKind() == ElementKind.ENUM && owner.getNestingKind() != NestingKind.ANONYMOUS;
        if (isEnum) {
            enumeration();
        } else if (isValue && owner.getKind() == ElementKind.RECORD) {
            add(
                    Translator.components(sources.name(owner)),
                    owner,
                    tree,
                    scope -> new Function(List.of(), JavaTypes.zero(owner.asType())));
        }
        for (Element member : owner.getEnclosedElements()) {
            boolean isStatic = member.getModifiers().contains(Modifier.STATIC);
            if (member.getKind() == ElementKind.FIELD
                    && isStatic
                    && member.getModifiers().contains(Modifier.FINAL)) {
                constant((VariableElement) member);
            } else if (member.getKind() == ElementKind.METHOD && (isStatic || isValue)) {
                method((ExecutableElement) member, isEnum);
            } else if (member.getKind() == ElementKind.CONSTRUCTOR
                    && (isEnum || (isValue && owner.getKind() == ElementKind.RECORD))) {
                constructor((ExecutableElement) member, isEnum);
            }
        }
    }

    /** Whether a kernel in another file could use any of what was translated, or must be told why not. */
    boolean isReachable() {
        return reachable || Sources.isLibrary(owner);
    }

    private void enumeration() {
        List<VariableElement> constants = Enums.constants(owner);
        List<VariableElement> fields = Constructors.fields(types, owner);
        // Without a tree, so that errors in what is made up here go to its caller.
        Site site = new Site(sources.site(tree).file(), sources.site(tree).line(), null);
        for (VariableElement constant : constants) {
            TreePath declaration = sources.declaration(constant).orElse(tree);
            add(
                    sources.reference(constant),
                    owner,
                    declaration,
                    scope -> new Function(List.of(), Term.of(constants.indexOf(constant))));
            for (VariableElement field : fields) {
                add(
                        enums.fieldOf(constant, field),
                        field,
                        declaration,
                        scope -> table(field, enums.initialiser(scope, constant, field)));
            }
        }
        add(enums.values(owner), owner, tree, scope -> new Function(List.of(), Enums.ordinals(owner, site)));
        fields.forEach(field -> add(sources.reference(field), field, tree, scope -> enums.getter(field, site)));
        for (ExecutableElement method : ElementFilter.methodsIn(sources.elements.getAllMembers(owner))) {
            if (enums.isOverridden(owner, method) && types.admitsSignature(types.memberOf(owner.asType(), method))) {
                add(
                        new Reference(sources.name(owner), sources.key(method)),
                        owner,
                        tree,
                        scope -> enums.dispatcher(owner, method, site));
            }
        }
    }

    private void constant(VariableElement field) {
        TreePath declaration = sources.declaration(field).orElse(null);
        if (declaration == null || !types.admits(field.asType())) {
            return;
        }
        add(sources.reference(field), field, declaration, scope -> {
            Optional<Const> known = Known.constant(field.getConstantValue());
            ExpressionTree initialiser = ((VariableTree) declaration.getLeaf()).getInitializer();
            if (known.isPresent()) {
                return new Function(List.of(), new Term.Literal(known.get()));
            } else if (initialiser == null) {
                throw sources.refusal(declaration, Message.NO_INITIALISER, Names.qualified(field));
            }
            Term value = Expressions.valid(scope.expressions.named(child(declaration, initialiser), field));
            return table(field, new Term.Statement(sources.site(declaration), value));
        });
    }

    /** Refuses an array that may change after its initialiser. */
    private Function table(VariableElement field, Term initialiser) {
        Optional<Refusal> change = changes.refusal(field);
        if (change.isPresent()) {
            throw change.get();
        }
        return new Function(List.of(), initialiser);
    }

    private void constructor(ExecutableElement constructor, boolean isEnum) {
        if (isEnum || types.admitsSignature((ExecutableType) constructor.asType())) {
            Optional<TreePath> declaration = sources.declaration(constructor);
            add(
                    sources.reference(constructor),
                    constructor,
                    declaration.orElse(tree),
                    scope -> declaration
                            .map(new Constructors(scope)::translate)
                            .orElseGet(() -> canonical(constructor)));
        }
    }

    private static Function canonical(ExecutableElement constructor) {
        List<Local> parameters = constructor.getParameters().stream()
                .map(parameter -> new Local(parameter.getSimpleName().toString(), false))
                .toList();
        return new Function(
                parameters,
                new Term.Struct(
                        parameters.stream().map(Local::name).toList(),
                        parameters.stream().<Term>map(Term.Get::new).toList()));
    }

    private void method(ExecutableElement method, boolean isEnum) {
        TreePath declaration = sources.declaration(method).orElse(null);
        Reference reference = sources.reference(method);
        if (!types.admitsSignature((ExecutableType) method.asType())) {
            if (declaration != null
                    && method.getParameters().stream()
                            .anyMatch(parameter ->
                                    JavaTypes.rank(parameter.asType()) > 0 && types.admits(parameter.asType()))) {
                // No kernel can call it, but a table may be handed to it.
                add(reference, method, declaration, scope -> {
                    throw sources.refusal(declaration, Message.LIBRARY_METHOD, reference.describe());
                });
            }
        } else if (declaration == null && Calls.isAccessor(method)) {
            Local self = Local.temporary();
            Term field = new Term.Field(new Term.Get(self), reference.name(), sources.site(tree));
            add(reference, method, tree, scope -> new Function(List.of(self), field));
        } else if (declaration != null && ((MethodTree) declaration.getLeaf()).getBody() != null) {
            String prefix = isEnum && enums.isOverridden(owner, method) ? Enums.INHERITED : "";
            add(
                    new Reference(reference.owner(), prefix + reference.key()),
                    method,
                    declaration,
                    scope -> body(scope, method, declaration));
        }
    }

    private Function body(Scope scope, ExecutableElement method, TreePath declaration) {
        MethodTree syntax = (MethodTree) declaration.getLeaf();
        List<Local> parameters = new ArrayList<>();
        if (!method.getModifiers().contains(Modifier.STATIC)) {
            parameters.add(scope.declare(owner));
        }
        syntax.getParameters()
                .forEach(parameter -> parameters.add(scope.declare(sources.element(child(declaration, parameter)))));
        Jumps.Exit exit = new Jumps.Exit(method.getSimpleName().toString(), method.getReturnType(), Term.nothing());
        return new Function(
                parameters,
                scope.statements.body(
                        child(declaration, syntax.getBody()), syntax.getBody().getStatements(), exit));
    }

    private void add(Reference reference, Element element, TreePath declaration, Translation translation) {
        List<Refusal> refusals = new ArrayList<>();
        Function function = new Function(List.of(), Term.Refused.TERM);
        Member.ArrayUse arrays = Member.ArrayUse.NONE;
        try {
            arrays = element instanceof ExecutableElement method ? changes.arrayUse(method) : arrays;
            function = translation.translate(new Scope(sources, owner, declaration, refusals));
        } catch (Refusal refusal) {
            refusals.add(refusal);
        } catch (RuntimeException | StackOverflowError | AssertionError erroneous) {
            // A fault only once a kernel uses the member and javac has accepted it.
            refusals.add(Refusal.fault(erroneous));
        }
        reachable |= (refusals.isEmpty() || !arrays.read().isEmpty())
                && !element.getModifiers().contains(Modifier.PRIVATE);
        members.add(new Member(
                reference,
                path,
                members.size(),
                function,
                refusals,
                arrays,
                StoredCode.hash(reference, function, refusals)));
    }
}
