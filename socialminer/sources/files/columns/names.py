"""What the words in a column's name mean, in any spelling: `reviewDate`, `dates/published_date`, `Bewertungsdatum`."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

Senses = frozenset[str]  # What one word may mean. A word that is not known has none.

# A word may have several senses, and the column's contents then decide. A plural in -s needs no entry.
_VOCABULARY = {
    # What a row is.
    "review": "review testimonial bewertung rezension avis reseña opinión opinione opinião recensione avaliação "
    "recensie beoordeling omdöme recension anmeldelse opinia opinii recenzja recenze отзыв отзыва ulasan 评价 評價 "
    "口コミ レビュー 리뷰 후기",
    "comment": "comment remark feedback verbatim complaint suggestion kommentar anmerkung bemerkung rückmeldung "
    "commentaire remarque comentario observaciones commento opmerking reactie komentarz komentar комментарий yorum "
    "تعليق 评论 評論 留言 意见 反馈 コメント 感想 意見 댓글 의견",
    "post": "post tweet article story mention video pin submission artikel beitrag articulo publicación пост 文章",
    "message": "message msg nachricht mensaje mensagem messaggio bericht wiadomość сообщение 消息",
    "ticket": "ticket case issue conversation",
    "answer": "response answer survey antwort réponse respuesta resposta risposta antwoord 回答 응답",
    # What a column holds.
    "id": "id uniqueid uid cid uuid guid identifier identifiant key pk 编号",
    "number": "no nr num number ref reference code nummer numéro",
    "title": "title headline heading subject titel überschrift schlagzeile betreff titre objet sujet título titular "
    "asunto assunto titolo oggetto onderwerp tytuł заголовок başlık judul 标题 標題 タイトル 件名 제목",
    "text": "text content body selftext caption narrative inhalt freitext texte contenu texto contenido conteúdo testo "
    "contenuto tekst inhoud treść текст metin içerik isi نص 内容 內容 正文 本文 내용 본문",
    "summary": "summary",
    "description": "description desc snippet excerpt abstract beschreibung descripción descrição descrizione "
    "omschrijving opis описание 描述 摘要",
    "aspect": "pro con liked disliked positive negative vorteile nachteile avantages inconvénients",
    "url": "url link permalink href uri lien enlace ссылка 链接 网址 リンク 링크",
    "links": "links urls outlinks outgoinglinks",
    "date": "date datetime timestamp day when datum zeitstempel zeitpunkt tag horodateur horodatage fecha "
    "marcatemporal data carimbo cronologiche tijdstempel dato tidsstämpel дата tarih tarihi tanggal waktu تاريخ ngày "
    "日期 时间 時間 日付 日時 タイムスタンプ 날짜 일시 타임스탬프",
    "time": "time hour uhrzeit zeit heure hora ora tijd tid godzina czas время saat 時刻 시간",
    "at": "at on",
    "published": "published publish publication pub posted submitted submit recorded written reviewed commented sent "
    "veröffentlicht veröffentlichung publié publicado publicación publicação pubblicazione gepubliceerd публикации "
    "发布 發布 发表 投稿 投稿日 작성 작성일 등록일",
    "created": "created create creation added opened received taken start started end completion completed erstellt "
    "erstellung création creación criação creazione 创建 作成",
    "updated": "updated update modified edited changed last aktualisiert geändert modifié actualizado 更新 수정",
    "author": "author byline writer reviewer commenter poster autor verfasser auteur autore автор yazar 作者 投稿者 "
    "작성자",
    "handle": "username screenname handle login uniqueid benutzername pseudo",
    "person": "user contact creator consumer customer respondent requester reporter sender from by profile account "
    "member guest client benutzer nutzer kunde utilisateur usuario cliente utente gebruiker klant użytkownik "
    "пользователь kullanıcı 用户 ユーザー 사용자",
    "respondent": "respondent participant teilnehmer",
    "owner": "owner",
    "name": "name nickname nick nom nombre nome naam namn navn imię имя nama 昵称 姓名 名 名前 이름 닉네임",
    "site": "site outlet publication publisher source blog website domain newspaper quelle medium fuente fonte bron "
    "источник 来源 媒体",
    "channel": "channel platform network mediatype kanal plattform canal plataforma 平台",
    "language": "language lang sprache langue idioma lingua taal język язык 语言 言語 언어",
    "country": "country land pays país paese kraj страна 国家 국가",
    "sentiment": "sentiment tone tonality tonalität tonalité sentimiento sentimento тональность 情感",
    "rating": "rating bintang rate rated star overall nps csat sterne bewertung note étoile calificación valoración "
    "puntuación estrella estrela nota avaliação valutazione voto stelle sterren beoordeling betyg ocena оценка рейтинг "
    "schulnote puan تقييم 评分 評分 星级 評価 평점 별점",
    "recommend": "recommend weiterempfehlen empfehlen recommander recomendar",
    "score": "score",
    "engagement": "engagement interaction points",
    "likes": "like liked thumbsup digg favorite favourite upvote ups vote helpful useful reaction heart 点赞 いいね "
    "좋아요",
    "shares": "share retweet repost reblog 转发",
    "replies": "replies reply comment 回复",
    "count": "count total num number n anzahl 数 수",
    "thread": "thread conversation",
    "parent": "parent replyto repliesto repliedto responseto",
    # What is not the row's own.
    "loaded": "scraped scrape scraping crawled crawl fetched collected collection imported import loaded load inserted "
    "insert exported export indexed ingested ingestion retrieved retrieval extracted extraction downloaded processed "
    "synced captured accessed seen added run etl abgerufen 抓取 采集 爬取",
    "event": "experience experienced stay stayed visit visited travel trip flown purchase purchased order ordered "
    "delivery check checkin checkout",
    "reply": "reply replied developer dev agent assignee management seller merchant resolution resolved solved closed "
    "due",
    "picture": "image img avatar photo picture pic thumbnail thumb icon logo cover banner media bild foto imagen 头像 "
    "图片",
    "other": "product app place hotel restaurant business company brand store shop item listing movie book game music "
    "quoted retweeted search query input external expanded download email mail phone ip address location city birth "
    "joined since bio signature version average avg collector session file duration follower view produkt produit "
    "producto produto prodotto 商品 产品",
    "label": "label category class tag hashtag keyword topic theme type status",
    "plain": "label the up of in is a an to your full raw original main display plain html value data meta info detail "
    "attribute field node metric stat public top level web iso utc gmt unix epoch ms local str string de du des la le "
    "del della di da do der am van et y e und and",
}
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_CASE_CHANGE = re.compile(r"(?<=[a-zß-ÿ])(?=[A-ZÀ-Þ])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_LETTERS = re.compile(rf"[{_UNSPACED}]+|[^\W\d_{_UNSPACED}]+")
_LIST_ITEM = re.compile(r"\w[/.\[][0-9]+(?:[/.\]]|(?<=/[0-9])$)")  # As in `replies/0/text`.
_NUMBERED_QUESTION = re.compile(r"(?:q|qid|question|frage)[ _]?[0-9]", re.IGNORECASE)
_TELLING_ENDING = re.compile(r"(?<=....)(?:id|date|datum|url)$")
_LONGEST_NAME = 300
_LONGEST_COMPOUND = 30
_QUESTION_WORDS = 5


@dataclass(frozen=True, slots=True)
class Name:
    words: tuple[Senses, ...]
    is_question: bool  # A survey's, whose words say what was asked and not what the column is.
    wording: str  # Its words in lower case, without accents and punctuation.

    def has(self, *senses: str) -> bool:
        return any(not word.isdisjoint(senses) for word in self.words)


@lru_cache(maxsize=4096)
def _name(header: str) -> Name:
    words: list[str] = []
    written = _LETTERS.findall(folded(_CASE_CHANGE.sub(" ", header)))
    for word in written:
        if words and words[-1] + word in _SENSES:  # "screen name", "thumbsUp"
            words[-1] += word
        else:
            words.append(word)
    senses = [part for word in words for part in _parts(word)]
    # A "product review" and a "customer comment" are no product and no customer.
    senses = [
        word
        for word, following in zip_longest(senses, senses[1:], fillvalue=frozenset[str]())
        if word.isdisjoint(("other", "person")) or following.isdisjoint(("review", "comment"))
    ]
    if _LIST_ITEM.search(header):
        senses.append(frozenset({"other"}))
    is_sentence = len(header.split()) >= _QUESTION_WORDS and senses.count(frozenset()) > 1
    is_question = "?" in header or "？" in header or is_sentence
    return Name(tuple(senses), is_question or is_numbered_question(header), " ".join(written))


def read_name(header: str) -> Name:
    return _name(header[:_LONGEST_NAME])


def is_numbered_question(header: str) -> bool:
    return bool(_NUMBERED_QUESTION.match(header))


def folded(text: str) -> str:
    """In lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))


_WORDS = {sense: set(folded(words).split()) for sense, words in _VOCABULARY.items()}
_SENSES = {
    word: frozenset(sense for sense in _WORDS if word in _WORDS[sense]) for words in _WORDS.values() for word in words
}
_UNSPACED_WORD = re.compile(
    "({})".format("|".join(sorted(filter(re.compile(f"[{_UNSPACED}]").match, _SENSES), key=len, reverse=True)))
)


def _parts(word: str) -> list[Senses]:
    if pieces := _UNSPACED_WORD.search(word) and _UNSPACED_WORD.split(word):
        return [_SENSES.get(piece, frozenset()) for piece in pieces if piece]
    if known := len(word) <= _LONGEST_COMPOUND and _compound(word):
        return known
    return [frozenset(), *(_SENSES[ending] for ending in _TELLING_ENDING.findall(word))]


def _compound(word: str) -> list[Senses] | None:
    """The known words that are run together in `word`, each perhaps with an ending."""
    if word in _SENSES:
        return [_SENSES[word]]
    for end in range(len(word) - 1, 2, -1):
        if senses := _SENSES.get(word[:end]):
            for ending in ("", "s", "e", "n", "en"):
                if word[end:] == ending:
                    return [senses]
                if word.startswith(ending, end) and (rest := _compound(word[end + len(ending) :])):
                    return [senses, *rest]
    return None
