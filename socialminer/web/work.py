from socialminer.jobs.kinds import FETCH, JobKind

# A job, so that the time a reply takes does not tell whether the account exists.
MAIL_RESET = JobKind(
    "web.mail-reset", "Mailing a password link", "socialminer.web.account_mail.mail_reset", FETCH, urgent=True
)
KINDS = (MAIL_RESET,)
