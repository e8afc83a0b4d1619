package dev.heddle.processor.frontend.store;

import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.diagnostics.Problem;
import dev.heddle.processor.frontend.function.ClassCode;
import dev.heddle.processor.frontend.function.Function;
import dev.heddle.processor.frontend.function.Local;
import dev.heddle.processor.frontend.function.Member;
import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.UnaryOp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Turns forms into functions. A malformed one throws an unchecked exception. */
final class CodeReader {
    private final String file;
    private final Map<Integer, Local> locals = new HashMap<>();
    private final Map<Integer, Label> labels = new HashMap<>();

    private CodeReader(String path) {
        file = path.substring(path.lastIndexOf('/') + 1);
    }

    /** The items of one list, taken in turn. */
    private static final class Items {
        private final Iterator<Form> rest;

        Items(Form group) {
            rest = ((Form.Group) group).items().iterator();
        }

        Items expect(String keyword) {
            if (!word().equals(keyword)) {
                throw new IllegalArgumentException("no " + keyword);
            }
            return this;
        }

        Form next() {
            return rest.next();
        }

        String word() {
            return ((Form.Word) next()).text();
        }

        String text() {
            return ((Form.Text) next()).text();
        }

        int number() {
            return Integer.parseInt(word());
        }

        Reference reference() {
            Items parts = new Items(next());
            return new Reference(parts.text(), parts.text());
        }

        <T> List<T> list(java.util.function.Function<Items, T> reader) {
            Items items = new Items(next());
            List<T> list = new ArrayList<>();
            while (items.rest.hasNext()) {
                list.add(reader.apply(items));
            }
            return list;
        }
    }

    static ClassCode read(List<Form> lines) {
        Items head = new Items(lines.get(0)).expect("class");
        String name = head.text();
        String path = head.text();
        List<Member> members = new ArrayList<>();
        for (Form line : lines.subList(1, lines.size())) {
            Items in = new Items(line).expect("member");
            Reference reference = new Reference(name, in.text());
            String hash = in.text();
            Member.ArrayUse arrays = new Member.ArrayUse(in.list(Items::number), in.list(Items::number));
            Form code = in.next();
            boolean refused = new Items(code).word().equals("refused");
            CodeReader reader = new CodeReader(path);
            members.add(new Member(
                    reference,
                    path,
                    members.size(),
                    refused ? new Function(List.of(), Term.Refused.TERM) : reader.function(code),
                    refused ? List.of(reader.refusal(code)) : List.of(),
                    arrays,
                    hash));
        }
        return ClassCode.of(name, path, members);
    }

    private Refusal refusal(Form form) {
        Items in = new Items(form).expect("refused");
        Site site = site(in);
        String code = in.text();
        Message message = Stream.of(Message.values())
                .filter(known -> known.code().equals(code))
                .findFirst()
                .orElse(Message.CONSTRUCT);
        return Refusal.at(site, new Problem(message, in.text()));
    }

    private Function function(Form form) {
        Items in = new Items(form).expect("function");
        return new Function(in.list(this::declaration), term(in));
    }

    private Local declaration(Items outer) {
        Items in = new Items(outer.next());
        boolean mutable = in.word().equals("var");
        return locals.computeIfAbsent(in.number(), number -> new Local(in.text(), mutable));
    }

    private Label label(Items in) {
        return labels.computeIfAbsent(in.number(), number -> new Label(in.text()));
    }

    private Site site(Items in) {
        return new Site(file, in.number(), null);
    }

    private Term term(Items outer) {
        Items in = new Items(outer.next());
        String keyword = in.word();
        return switch (keyword) {
            case "boolean", "byte", "short", "char", "int", "long" ->
                new Term.Literal(new Const(type(keyword), Long.parseLong(in.word())));
            case "float" -> new Term.Literal(Const.of(Float.parseFloat(in.word())));
            case "double" -> new Term.Literal(Const.of(Double.parseDouble(in.word())));
            case "folded" -> new Term.Folded(in.reference(), ((Term.Literal) term(in)).value());
            case "get" -> new Term.Get(Objects.requireNonNull(locals.get(in.number())));
            case "let" -> new Term.Let(declaration(in), term(in));
            case "negate" -> new Term.Unary(UnaryOp.NEGATE, term(in));
            case "not" -> new Term.Unary(UnaryOp.NOT, term(in));
            case "&&", "||" -> new Term.Logical(keyword.equals("&&"), term(in), term(in));
            case "cast" -> new Term.Cast(type(in.word()), term(in));
            case "if" -> new Term.If(term(in), term(in), term(in));
            case "do" -> new Term.Sequence(in.list(this::term));
            case "block" -> new Term.Block(label(in), term(in));
            case "loop" -> new Term.Loop(label(in), term(in));
            case "break" -> new Term.Break(Objects.requireNonNull(labels.get(in.number())));
            case "length" -> new Term.Length(term(in));
            case "struct" -> new Term.Struct(in.list(Items::text), in.list(this::term));
            case "closure" -> new Term.Closure(function(in.next()), in.list(this::term));
            default -> placed(keyword, site(in), in);
        };
    }

    /** The terms that begin with their line. */
    private Term placed(String keyword, Site site, Items in) {
        return switch (keyword) {
            case "set" -> new Term.Assign(Objects.requireNonNull(locals.get(in.number())), term(in), site);
            case "choose" -> new Term.Choice(term(in), term(in), term(in), site);
            case "line" -> new Term.Statement(site, term(in));
            case "throw" -> new Term.Throw(StoredCode.thrown(in.text()).orElseThrow(), in.text(), site);
            case "element" -> new Term.Element(term(in), term(in), site);
            case "store" -> new Term.Store(term(in), term(in), term(in), site);
            case "zeros" ->
                new Term.NewArray(in.text(), type(in.word()), in.list(size -> new Term.Extent(term(size), site)), site);
            case "array" -> new Term.ArrayOf(in.text(), term(in), in.list(Items::number), in.list(this::term), site);
            case "clone" -> new Term.Clone(term(in), site);
            case "field" -> new Term.Field(term(in), in.text(), site);
            case "call" -> new Term.Call(in.reference(), in.list(this::term), site);
            case "constant" -> new Term.Constant(in.reference(), site);
            case "apply" -> new Term.Apply(term(in), in.list(this::term), site);
            default -> new Term.Binary(operator(keyword), term(in), term(in), site);
        };
    }

    private static BinaryOp operator(String symbol) {
        return Stream.of(BinaryOp.values())
                .filter(op -> op.symbol().equals(symbol))
                .findFirst()
                .orElseThrow();
    }

    private static Type type(String name) {
        return Type.valueOf(name.toUpperCase(Locale.ROOT));
    }
}
