//! Gets at the text of a log: zstd of many frames, the last perhaps unfinished.

use std::io::{self, BufRead, BufReader, Read};

use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

const ZSTD: &[u8] = b"\x28\xb5\x2f\xfd";
/// Spark's other codecs, and gzip.
const UNREADABLE: [(&[u8], &str); 4] =
    [(b"LZ4Block", "lz4"), (b"\x82SNAPPY", "snappy"), (b"ZV\x01", "lzf"), (b"\x1f\x8b", "gzip")];
/// An empty last block and a checksum. They make the decoder give up the window that it holds back.
const LAST_BLOCK: &[u8] = &[1, 0, 0, 0, 0, 0, 0];
/// Stands for what could not be decoded, so that no reader takes the text for whole.
pub const DAMAGE: &str = "\naccelrun: the compressed data is cut short or damaged here\n";

/// The input, decompressed if it is zstd.
pub fn plain<'a>(mut input: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut magic = Vec::new();
    input.by_ref().take(8).read_to_end(&mut magic)?;
    if let Some((_, codec)) = UNREADABLE.iter().find(|(start, _)| magic.starts_with(start)) {
        return Err(io::Error::new(io::ErrorKind::Unsupported, format!("it is compressed with {codec}")));
    }
    let is_zstd = magic.starts_with(ZSTD);
    let whole = io::Cursor::new(magic).chain(input);
    Ok(match is_zstd {
        true => Box::new(Frames { source: BufReader::new(whole), decoder: FrameDecoder::new(), rest: None }),
        false => Box::new(whole),
    })
}

struct Frames<R> {
    source: BufReader<R>,
    decoder: FrameDecoder,
    /// After damage, what is left to say.
    rest: Option<&'static [u8]>,
}

impl<R: Read> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let one_block = || BlockDecodingStrategy::UptoBlocks(1);
        while self.decoder.can_collect() == 0 {
            if let Some(rest) = &mut self.rest {
                return rest.read(buffer);
            }
            let step = if !self.decoder.is_finished() {
                self.decoder.decode_blocks(&mut self.source, one_block()).map(drop)
            } else if self.source.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                self.decoder.reset(&mut self.source)
            };
            if step.is_err() {
                let _ = self.decoder.decode_blocks(LAST_BLOCK, one_block());
                self.rest = Some(DAMAGE.as_bytes());
            }
        }
        self.decoder.read(buffer)
    }
}
