package dev.slotgate.images;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.RefusedException;
import java.io.RandomAccessFile;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ImagesTest extends Validating {
    @ParameterizedTest
    @EnumSource
    void wholeImageGivesItsFormatAndSize(Samples sample) throws Exception {
        assertThat(validate(sample.bytes())).isEqualTo(sample.info());
    }

    @ParameterizedTest
    @EnumSource
    void everyTruncationIsRefused(Samples sample) {
        byte[] whole = sample.bytes();
        for (int length = 0; length < whole.length; length++) {
            assertRefused(Arrays.copyOf(whole, length), Code.NOT_AN_IMAGE, "the file");
        }
    }

    @ParameterizedTest
    @EnumSource
    void mutationsEndInAVerdictAndNoneGetsPastAChecksum(Samples sample) throws Exception {
        Random random = new Random(sample.name().hashCode());
        int refusals = 0;
        for (int round = 0; round < 200; round++) {
            byte[] mutant = sample.bytes();
            for (int at : random.ints(0, mutant.length)
                    .distinct()
                    .limit(1 + round % 3)
                    .toArray()) {
                mutant[at] ^= (byte) (1 + random.nextInt(255));
            }
            try {
                assertThat(validate(mutant).format())
                        .isEqualTo(sample.info().format())
                        .isNotEqualTo(ImageFormat.PNG);
            } catch (RefusedException e) {
                assertThat(e.refusal().code()).isIn(Code.NOT_AN_IMAGE, Code.TOO_LARGE);
                refusals++;
            }
        }
        assertThat(refusals).isPositive();
        assertThat(validate(sample.bytes())).isEqualTo(sample.info());
    }

    @Test
    void emptyAndForeignFilesAreToldApart() {
        assertRefused(new byte[0], Code.NOT_AN_IMAGE, "empty");
        assertRefused(latin1("GIF89a and so on"), Code.NOT_AN_IMAGE, "PNG, JPEG or WebP");
    }

    @Test
    void fileMayReachTheByteLimitButNotPassIt() throws Exception {
        Path path = Files.write(folder.resolve("padded.png"), Samples.PNG.bytes());
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(Images.MAX_BYTES);
            assertThat(Images.validate(file.getChannel())).isEqualTo(Samples.PNG.info());

            file.setLength(Images.MAX_BYTES + 1);
            assertThatThrownBy(() -> Images.validate(file.getChannel())).hasMessageContainingAll("TOO_LARGE", "64 MiB");
        }
    }

    @Test
    void channelIsReadFromItsStartAndLeftOpen() throws Exception {
        try (SeekableByteChannel channel =
                Files.newByteChannel(Files.write(folder.resolve("a"), Samples.JPEG.bytes()))) {
            assertThat(Images.validate(channel.position(100))).isEqualTo(Samples.JPEG.info());
            assertThat(channel.isOpen()).isTrue();
        }
    }

    @Test
    void unreadableChannelIsNotBlamedOnTheImage() throws Exception {
        try (SeekableByteChannel channel = Files.newByteChannel(folder, StandardOpenOption.READ)) {
            assumeTrue(channel.size() > 0, "folders have no size on this file system");
            assertThatIOException().isThrownBy(() -> Images.validate(channel));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PNG", "JPEG", "WEBP_LOSSY", "WEBP_LOSSLESS"})
    void decodingStopsWhenItsTimeIsUp(Samples sample) {
        images = new Images(256 << 20, Duration.ZERO);
        assertRefused(sample.bytes(), Code.TOO_LARGE, "takes more than");
    }

    @Test
    void concurrentCallsTakeTurnsAtASmallBudget() throws Exception {
        images = new Images(8 << 20, Duration.ofMinutes(10));
        List<Samples> samples = Collections.nCopies(15, Samples.values()).stream()
                .flatMap(Arrays::stream)
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            List<Future<ImageInfo>> results = threads.invokeAll(samples.stream()
                    .<Callable<ImageInfo>>map(sample -> () -> validate(sample.bytes()))
                    .toList());
            for (int i = 0; i < samples.size(); i++) {
                assertThat(results.get(i).get()).isEqualTo(samples.get(i).info());
            }
        } finally {
            threads.shutdownNow();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "PNG,a.PNG,true",
        "JPEG,a.Jpg,true",
        "JPEG,a.jpeg,true",
        "WEBP,a.b.webp,true",
        "PNG,a.jpg,false",
        "PNG,png,false",
        "PNG,a.png.tmp,false"
    })
    void nameFitsByItsExtensionInAnyCase(ImageFormat format, String name, boolean fits) {
        assertThat(format.fitsName(name)).isEqualTo(fits);
    }
}
