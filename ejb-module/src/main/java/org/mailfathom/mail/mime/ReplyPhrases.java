package org.mailfathom.mail.mime;

import com.google.common.base.CharMatcher;
import java.util.regex.Pattern;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** The lines that mail clients write around a sender's words, in the major languages. Lines come trimmed. */
final class ReplyPhrases {
    /** No client's line is longer, and the bound keeps every pattern here cheap. */
    static final int MAX_LINE_LENGTH = 400;

    private static final int MAX_BARE_BANNER_LENGTH = 45;
    private static final String RULE = "[-_=*—]";
    private static final CharMatcher RULE_MARKS = CharMatcher.anyOf("-_=*—");
    private static final String COLON = "\\*{0,2}\\s?[:：]";

    private static final String SUBJECT_WORDS =
            "subject|betreff|objet|sujet|asunto|oggetto|assunto|onderwerp|ämne|emne|temat|předmět|тема|aihe|konu"
                    + "|tárgy|θέμα|נושא|الموضوع|chủ đề|subjek|subiect|เรื่อง|主题|主旨|件名|제목";

    private static final ScreenedPattern FORWARD =
            screened("(?:" + RULE + "{2,}+\\s?(?:begin |start of )?forwarded\\b.*|" + RULE
                    + "*+\\s?(?:begin forwarded message|forwarded message"
                    + "|weitergeleitete nachricht|anfang der weitergeleiteten nachricht|message transféré|début du message (?:réexpédié|transféré)"
                    + "|mensaje reenviado|inicio del mensaje reenviado|messaggio inoltrato|inizio messaggio inoltrato"
                    + "|mensagem (?:encaminhada|reencaminhada)|doorgestuurd bericht|begin doorgestuurd bericht|vidarebefordrat (?:meddelande|mejl)"
                    + "|videresendt (?:meddelelse|melding)|wiadomość przekazana(?: dalej)?|пересылаемое сообщение|пересланное сообщение"
                    + "|välitetty viesti|edelleenlähetetty viesti|přeposlaná zpráva|preposlaná správa|továbbított (?:üzenet|levél)|mesaj redirecționat"
                    + "|[iİ]letilen (?:ileti|mesaj)|yönlendirilen ileti|προωθημένο μήνυμα|переслане повідомлення|начало переадресованного сообщения"
                    + "|pesan (?:yang diteruskan|terusan)|thư (?:đã|được) chuyển tiếp|הודעה שהועברה|رسالة (?:معاد|مُعاد) توجيهها|転送されたメッセージ"
                    + "|转发的?邮件|轉寄的?郵件|転送メッセージ|전달된 메시지)\\s?:?\\s?" + RULE + "*+)");
    private static final ScreenedPattern ORIGINAL = screened(RULE
            + "{2,}+\\s?(?:original (?:message|mail|e-?mail)(?: follows)?|reply message|ursprüngliche nachricht|original-?nachricht|message d['’]origine"
            + "|message original|mail original|mensaje original|messaggio originale|mensagem original|oorspronkelijk bericht"
            + "|ursprungligt meddelande|oprindelig meddelelse|opprinnelig melding|alkuperäinen viesti|wiadomość oryginalna"
            + "|oryginalna wiadomość|původní (?:zpráva|e-mail)|исходное сообщение|原始邮件|原始郵件|邮件原件|元のメッセージ|원본 메시지)\\s?"
            + RULE + "{2,}+");
    private static final ScreenedPattern FROM = screened(
            "\\*{0,2}(?:from|von|de|da|van|från|fra|od|от|від|lähettäjä|kimden|feladó|发件人|寄件者|差出人|보낸 ?사람|από|מאת|من|từ|dari|de la|จาก|寄件人)"
                    + COLON);
    private static final ScreenedPattern SENT = screened(
            "\\*{0,2}(?:sent|gesendet|envoyé|enviad[oa](?: el| em)?|inviato|verzonden|skickat|sendt|wysłano|odesláno|отправлено|надіслано"
                    + "|lähetetty|gönderildi|gönderilme|elküldve|发送时间|寄件日期|送信日時|보낸 ?날짜|στάλθηκε|נשלח|تم الإرسال|đã gửi|dikirim|terkirim|trimis|ส่ง)"
                    + COLON);
    private static final ScreenedPattern FIELD = screened(
            "\\*{0,2}(?:date|datum|fecha|data|dato|дата|日期|时间|日付|to|an|à|a|para|aan|till|til|do|komu|кому|kime|vastaanottaja|收件人|收件者|宛先"
                    + "|받는 ?사람|προς|אל|إلى|đến|kepada|către|címzett|ถึง|cc|bcc|kopie|kopia|kopi|копия|抄送|副本|reply-to|importance|priority|wichtigkeit|"
                    + SUBJECT_WORDS + ")" + COLON);
    private static final ScreenedPattern SUBJECT = screened("\\*{0,2}(?:" + SUBJECT_WORDS + ")" + COLON);
    private static final Pattern WROTE = pattern(
            "(?<![\\p{IsLatin}\\p{IsCyrillic}])(?:wrote|writes|said|schrieb|schreibt|a écrit|escribió|ha scritto|escreveu|schreef|skrev|kirjoitti|napisał|pisze|napsal"
                    + "|yazdı|írta|a scris|έγραψε|написал|написав|пишет|пише|menulis|đã viết|كتب|כתב|מאת|लिखा|เขียนว่า)|^quoting |写道|寫道|書きました|のメール|작성");
    private static final ScreenedPattern OPENING = screened(
            "(?:on|am|le|el|il|em|op|den|på|dne|w dniu|at|in|dnia|pe|pada|vào|no dia)\\s|\\d|\\p{L}{2,3}\\.?, \\d");
    private static final Pattern DATE = pattern("\\d[:.]\\d\\d|\\b(?:19|20)\\d\\d");
    private static final Pattern CALENDAR_DATE = pattern("(?:19|20)\\d\\d|\\d[./-]\\d\\d?[./-]\\d\\d");
    private static final ScreenedPattern ENDING = screened("(?:[:：]|wrote\\.{0,3}|writes|wrote\\s?-{2,}+)$");
    private static final ScreenedPattern SENT_FROM = screened(
            "(?:(?:sent (?:from|via|with|using)|get|von meine[mr]|gesendet (?:von|mit)|envoyé (?:de|depuis|à partir de)|télécharger|enviado (?:desde|do|de)|obtener"
                    + "|inviato da\\w{0,3}|verzonden (?:vanaf|met)|verstuurd vanaf|skickat från|sendt fra|wysłane z|отправлено (?:с|из))"
                    + " (?:(?:my|the|mon|mi|meu|mio|mijn|min|meine[mr]|mojego|моего|a) )?(?:verizon,? |t-mobile |at&t |mobile? )?"
                    + "(?:iphone|ipad|ipod|android|samsung|galaxy|blackberry|huawei|pixel|smartphone|phone|mobile|mobil|windows|outlook|yahoo|gmail|proton ?mail|sparrow|superhuman|mail for windows)"
                    + "(?: (?:for|pour|para|für|on|mail|ios|android|iphone|windows|10|phone|smartphone|device|wireless|handheld|galaxy|app|tablet|secure|email|gesendet|mobile)){0,5}"
                    + "|(?:iphone|ipad)から送信|发自我的 ?(?:iphone|ipad)|從我的 ?(?:iphone|ipad) ?傳送|나의 (?:iphone|ipad)에서 보냄)\\.?(?: ?[(<]http\\S++)?");
    private static final Pattern SEE_BELOW = pattern(
            "\\b(?:answers?|comments?|responses?|repl(?:y|ies)|notes|feedback|thoughts)\\b[^.\\n]{0,30}\\b(?:in-?line|below|in (?:red|blue|green|bold|caps))\\b"
                    + "|\\bsee in-?line|antworten[^.\\n]{0,30}\\b(?:unten|im text)|réponses[^.\\n]{0,30}(?:ci-dessous|dans le texte)|respuestas[^.\\n]{0,30}abajo");

    private ReplyPhrases() {}

    static boolean opensForward(String line) {
        // Many sentences begin as some language's banner does, but a banner is short or has a rule, and is no sentence.
        boolean possible = !line.isEmpty()
                && (RULE_MARKS.matches(line.charAt(0))
                        || RULE_MARKS.matches(line.charAt(line.length() - 1))
                        || (line.length() <= MAX_BARE_BANNER_LENGTH
                                && ".,!?".indexOf(line.charAt(line.length() - 1)) < 0));
        return possible && matchesWhole(FORWARD, line);
    }

    static boolean opensOriginal(String line) {
        return matchesWhole(ORIGINAL, line);
    }

    static boolean isFromField(String line) {
        return FROM.matchesStartOf(line) && hasLabel(line);
    }

    /** Outlook's word for the date, which a real header never uses. */
    static boolean isSentField(String line) {
        return hasLabel(line) && SENT.matchesStartOf(line);
    }

    static boolean isSubjectField(String line) {
        return hasLabel(line) && SUBJECT.matchesStartOf(line);
    }

    static boolean isField(String line) {
        return hasLabel(line) && (FIELD.matchesStartOf(line) || SENT.matchesStartOf(line) || FROM.matchesStartOf(line));
    }

    /** "Ann wrote:", or a date and an address with no verb, as Gmail writes in several languages. */
    static boolean isAttribution(String line) {
        return endsLikeAttribution(line)
                && (WROTE.matcher(line).find()
                        || (line.contains("@") && DATE.matcher(line).find()));
    }

    /** An attribution with a date, which only a mail client would write. */
    static boolean isDatedAttribution(String line) {
        return isAttribution(line)
                && opensAttribution(line)
                && DATE.matcher(line).find();
    }

    /** Whether the line has a date. A time of day is not enough, since the sender's own last line may have one. */
    static boolean hasCalendarDate(String line) {
        return CALENDAR_DATE.matcher(line).find();
    }

    private static boolean opensAttribution(String line) {
        return OPENING.matchesStartOf(line);
    }

    static boolean isSentFromDevice(String line) {
        return matchesWhole(SENT_FROM, line);
    }

    /** Whether the sender says that their answers are inside the quoted history. */
    static boolean pointsBelow(String text) {
        return SEE_BELOW.matcher(UntrustedTextCleaner.cut(text, 2_000)).find();
    }

    private static boolean endsLikeAttribution(String line) {
        return line.length() <= MAX_LINE_LENGTH && ENDING.isFoundIn(line.substring(Math.max(0, line.length() - 16)));
    }

    private static boolean hasLabel(String line) {
        return line.lastIndexOf(':', 24) > 0 || line.lastIndexOf('：', 24) > 0;
    }

    private static boolean matchesWhole(ScreenedPattern pattern, String line) {
        return line.length() <= MAX_LINE_LENGTH && pattern.matches(line);
    }

    private static ScreenedPattern screened(String regex) {
        return new ScreenedPattern(pattern(regex));
    }

    static Pattern pattern(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    }
}
