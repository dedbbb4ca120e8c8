// date-fns, with a few of its locales.
import * as dateFns from "date-fns";
import { de, enGB, enUS, es, fr, it, ja, ptBR, zhCN } from "date-fns/locale";

const locale = { de, enGB, enUS, es, fr, it, ja, ptBR, zhCN };
Object.assign(window, { dateFns: { ...dateFns, ...locale, locale } });
