// The JavaScript half of src/graph/files/web/xml.cpp. Only a dynamic import reaches this file.
import { SAXParser } from "sax/raw";

/**
 * Parses one document, and lists its events as words that each end in a zero byte. The first word
 * of an event is a mark and the line. "<" is followed by an element's name, the names and values of
 * its attributes, and an empty word. "t" is followed by text, and "!" by the cause of an error. "/"
 * ends an element, and "[" stands for a DOCTYPE with declarations.
 */
export class XmlEvents {
  // The module refuses deep nesting, but only after a whole piece has been parsed.
  private readonly parser = new SAXParser(true, { strictEntities: true, maxTagDepth: 1024, maxBufferLength: 2 ** 26 });
  /** The parser itself would replace bytes that are not UTF-8, and so give two nodes one name. */
  private readonly utf8 = new TextDecoder("utf-8", { fatal: true });
  private words: string[] = [];

  constructor() {
    const { parser } = this;
    parser.onopentag = ({ name, attributes }) => { this.add("<", [name, ...Object.entries(attributes).flat(), ""]); };
    parser.onclosetag = () => { this.add("/", []); };
    parser.ontext = parser.oncdata = (text) => { this.add("t", [text]); };
    parser.ondoctype = (text) => {
      if (text.replace(/"[^"]*"|'[^']*'/g, "").includes("[")) this.add("[", []);
    };
    parser.onerror = (error) => { throw error; };
  }

  /** No bytes mean the end of the file. */
  parse(bytes: Uint8Array): Uint8Array {
    try {
      if (bytes.length === 0) this.parser.close();
      else if (this.parser.write(bytes).encoding === "utf-8") this.utf8.decode(bytes, { stream: true });
    } catch (error) {
      const [cause = ""] = (error as Error).message.split(/[\n\0]/);
      this.add("!", [bytes.length === 0 ? "the file ends too soon" : cause]);
    }
    const events = this.words.length > 0 ? this.words.join("\0") + "\0" : "";
    this.words = [];
    return new TextEncoder().encode(events);
  }

  private add(mark: string, words: string[]): void {
    if (words.some((word) => word.includes("\0"))) throw new Error("a zero byte");
    this.words.push(mark + String(this.parser.line + 1));
    for (const word of words) this.words.push(word);
  }
}
