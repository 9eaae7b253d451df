package loopmark.mesh.form;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import loopmark.mesh.call.Call;
import loopmark.mesh.call.Payload;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormDecoderTest {
    private static final String HEAD = "interface=a.B&method=m&parameterTypesString=Ljava%2Flang%2FString%3B";

    private final List<FormDecoder> decoders = List.of(
            new TunedFormDecoder(Payload.SLICE),
            new TunedFormDecoder(Payload.COPY),
            new StockFormDecoder(Payload.SLICE),
            new StockFormDecoder(Payload.COPY));

    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", textBlock = """
            HEAD&parameter=abc -> a.B|m|abc
            HEAD&parameter= -> a.B|m|
            HEAD&parameter -> a.B|m|
            parameter=a+b%2Bc%26d=e;f#g&HEAD& -> a.B|m|a b+c&d=e;f#g
            HEAD&parameter=%E4%b8%AD%F0%9F%98%80é -> a.B|m|中😀é
            HEAD&&other=1&p%61rameter=first&parameter=second -> a.B|m|first
            interface=a%2EC&method=n&parameterTypesString=Ljava/lang/String;&parameter=x -> a.C|n|x
            HEAD -> 400 the form has no field parameter
            HEAD&parameters=x -> 400 the form has no field parameter
            parameter=x -> 400 the form has no field interface
            interface=&HEAD&parameter=x -> 400 interface must have
            HEAD&parameter=%4 -> 400 bad percent-encoding
            HEAD&parameter=% -> 400 bad percent-encoding
            HEAD&parameter=x&other=%zz -> 400 bad percent-encoding
            HEAD&parameter=%FF -> 400 the parameter is not valid UTF-8
            HEAD&parameter=%ED%A0%BD -> 400 the parameter is not valid UTF-8
            HEAD&parameter=%F0%9F%98 -> 400 the parameter is not valid UTF-8
            parameterTypesString=I&HEAD&parameter=1 -> 400 only methods that take one string
            """)
    void everyDecoderReads(String form, String expected) {
        for (FormDecoder decoder : decoders) {
            String decoded = Forms.decode(decoder, form.replace("HEAD", HEAD).getBytes(UTF_8));
            assertThat(expected.startsWith("400") ? decoded.substring(0, expected.length()) : decoded)
                    .as("%s", decoder)
                    .isEqualTo(expected);
        }
    }

    @Test
    void oneCallLeavesNothingForTheNext() {
        FormDecoder decoder = new TunedFormDecoder(Payload.SLICE);

        assertThat(Forms.decode(decoder, (HEAD + "&parameter=1").getBytes(UTF_8)))
                .isEqualTo("a.B|m|1");
        assertThat(Forms.decode(decoder, ("method=n&" + HEAD + "&parameter=2").getBytes(UTF_8)))
                .isEqualTo("a.B|n|2");
        assertThat(Forms.decode(decoder, HEAD.getBytes(UTF_8))).startsWith("400");
    }

    @Test
    void aParameterBeyondTheLimitIsTooLarge() {
        byte[] form = (HEAD + "&parameter=" + "x".repeat(Call.MAX_PARAMETER_BYTES + 1)).getBytes(UTF_8);

        assertThat(decoders)
                .allSatisfy(decoder -> assertThat(Forms.decode(decoder, form)).startsWith("413"));
    }

    @ParameterizedTest
    @CsvSource({"SLICE, Z", "COPY, x"})
    void aSliceSharesTheBodysMemory(Payload payload, String afterOverwrite) {
        ByteBuf body = Unpooled.copiedBuffer(HEAD + "&parameter=x", UTF_8);
        ByteBuf parameter = new TunedFormDecoder(payload).decode(body, 0).parameter();

        body.setByte(body.writerIndex() - 1, 'Z');

        assertThat(parameter.toString(UTF_8)).isEqualTo(afterOverwrite);
        parameter.release();
        body.release();
    }
}
