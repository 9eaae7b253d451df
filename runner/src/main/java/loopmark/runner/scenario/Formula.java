package loopmark.runner.scenario;

import java.util.function.DoubleBinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Arithmetic over named values, such as {@code min(connections, 600) / 0.050}. */
@FunctionalInterface
public interface Formula {
    /** The result; not finite if a name has no value (NaN) or a divisor is zero. */
    double evaluate(ToDoubleFunction<String> values);

    /** Parses a formula; a malformed one is an {@link IllegalArgumentException}. */
    static Formula parse(String text) {
        return new Parser(text).whole();
    }

    /** Recursive descent: a sum of products of factors. */
    final class Parser {
        // These bound the recursion of evaluating, and that of parsing.
        private static final int MAX_LENGTH = 1000;
        private static final int MAX_DEPTH = 32;
        private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)?([eE][-+]?\\d+)?");
        private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w.:-]*(\\{[^}]*})?");

        private final String text;
        private int at;
        private int depth;

        private Parser(String text) {
            if (text.length() > MAX_LENGTH) {
                throw new IllegalArgumentException("a formula has at most " + MAX_LENGTH + " characters");
            }
            this.text = text;
        }

        private Formula whole() {
            Formula formula = sum();
            if (at < text.length()) {
                throw expected("an operator");
            }
            return formula;
        }

        private Formula sum() {
            Formula left = product();
            while (true) {
                if (take("+")) {
                    left = combine(left, product(), Double::sum);
                } else if (take("-")) {
                    left = combine(left, product(), (a, b) -> a - b);
                } else {
                    return left;
                }
            }
        }

        private Formula product() {
            Formula left = factor();
            while (true) {
                if (take("*")) {
                    left = combine(left, factor(), (a, b) -> a * b);
                } else if (take("/")) {
                    left = combine(left, factor(), (a, b) -> a / b);
                } else {
                    return left;
                }
            }
        }

        private Formula factor() {
            if (take("(")) {
                return sumBefore(")");
            }
            if (take("min(")) {
                return combine(sumBefore(","), sumBefore(")"), Math::min);
            }
            if (take("max(")) {
                return combine(sumBefore(","), sumBefore(")"), Math::max);
            }
            String number = take(NUMBER);
            if (number != null) {
                double value = Double.parseDouble(number);
                return values -> value;
            }
            String name = take(NAME);
            if (name == null) {
                throw expected("a number or a name");
            }
            return values -> values.applyAsDouble(name);
        }

        private Formula sumBefore(String end) {
            if (++depth > MAX_DEPTH) {
                throw expected("at most " + MAX_DEPTH + " open brackets");
            }
            Formula inner = sum();
            depth--;
            if (!take(end)) {
                throw expected("\"" + end + "\"");
            }
            return inner;
        }

        private boolean take(String token) {
            skipSpaces();
            boolean found = text.startsWith(token, at);
            if (found) {
                at += token.length();
            }
            return found;
        }

        private @Nullable String take(Pattern token) {
            Matcher matcher = token.matcher(text).region(at, text.length());
            if (!matcher.lookingAt()) {
                return null;
            }
            at = matcher.end();
            return matcher.group();
        }

        private void skipSpaces() {
            while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
                at++;
            }
        }

        private IllegalArgumentException expected(String what) {
            return new IllegalArgumentException(
                    "expected " + what + " at character " + (at + 1) + " of \"" + text + "\"");
        }

        private static Formula combine(Formula left, Formula right, DoubleBinaryOperator operator) {
            return values -> operator.applyAsDouble(left.evaluate(values), right.evaluate(values));
        }
    }
}
